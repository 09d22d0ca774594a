import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Measurement, type Peer, THREADS } from "./case.ts";

/** The exit code by which a peer's script says that a package is missing. */
const NOT_INSTALLED = 3;

const threadLimits = Object.fromEntries(
  ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"].map((name) => [name, String(THREADS)]),
);

function measure(program: string, args: readonly string[]): Measurement | undefined {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: "utf8",
    env: { ...process.env, ...threadLimits },
  });
  if (status === NOT_INSTALLED || (error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") return undefined;
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
  return JSON.parse(stdout.trimEnd().split("\n").at(-1) ?? "");
}

export function measureOurs(suite: string, name: string, folder: string): Measurement {
  const measured = measure(process.execPath, [...process.execArgv, "bench/ours.ts", suite, name, folder]);
  if (measured === undefined) throw new Error(`Foldwise did not run "${name}".`);
  return measured;
}

/** Nothing, when the peer is not installed. */
export function measurePeer({ script, settings = {}, environment }: Peer, folder: string): Measurement | undefined {
  const prefix = process.env[environment === "onedal" ? "FOLDWISE_ONEDAL" : "FOLDWISE_PEERS"];
  const program = script.endsWith(".R") ? "Rscript" : "python3";
  const args = [join("bench/peers", script), folder, JSON.stringify({ threads: THREADS, ...settings })];
  return measure(prefix ? join(prefix, "bin", program) : program, args);
}
