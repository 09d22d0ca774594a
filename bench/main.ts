import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { alignColumns, formatNumber } from "../src/common/index.ts";
import { type Case, loadCases, type Measurement, THREADS } from "./case.ts";
import { measureOurs, measurePeer } from "./contenders.ts";
import { writeExchange } from "./exchange.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { ours: { type: "boolean" }, list: { type: "boolean" }, peer: { type: "string" } },
});
const [wantedSuite, wantedCase = ""] = positionals;

const best = ({ seconds }: Measurement): number => Math.min(...seconds);

function cells(name: string, measured: Measurement): string[] {
  const { seconds, score, peakBytes, version = "" } = measured;
  const times = [best(measured), seconds[0]].map((time) => formatNumber(time * 1000, 3));
  return [`  ${name} ${version}`, ...times, formatNumber(score, 5), formatNumber(peakBytes / 1e6, 3)];
}

async function compete(suite: string, job: Case, folder: string): Promise<string> {
  writeExchange(await job.data(), folder);
  const ours = measureOurs(suite, job.name, folder);
  const rows = [["", "best ms", "first ms", "score", "peak MB", "ratio", "target"], cells("Foldwise", ours)];
  for (const peer of flags.ours ? [] : job.peers.filter(({ name }) => name.includes(flags.peer ?? ""))) {
    const measured = measurePeer(peer, folder);
    if (measured === undefined) {
      rows.push([`  ${peer.name} is not installed`]);
      continue;
    }
    const ratio = best(measured) / best(ours);
    const target = peer.target ?? job.target;
    const verdict = target === undefined ? "" : `${target}× ${ratio >= target ? "met" : "MISSED"}`;
    rows.push([...cells(peer.name, measured), `${formatNumber(ratio, 3)}×`, verdict]);
  }
  return alignColumns(rows);
}

console.log(`Node ${process.versions.node}, ${THREADS} threads, ${cpus()[0].model}`);
const suites = readdirSync("bench/suites").map((file) => file.replace(/\.ts$/, ""));
for (const suite of suites.filter((name) => wantedSuite === undefined || name === wantedSuite)) {
  for (const job of (await loadCases(suite)).filter(({ name }) => name.includes(wantedCase))) {
    console.log(`${flags.list ? "" : "\n"}${suite}: ${job.name}`);
    if (flags.list) continue;
    const folder = mkdtempSync(join(tmpdir(), "foldwise-bench-"));
    try {
      console.log(await compete(suite, job, folder));
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
