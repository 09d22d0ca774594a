import { execFileSync } from "node:child_process";
import { benchmark, type Case } from "../case.ts";
import { simulate } from "../tables.ts";

const TIMED_IMPORT = `
  const before = process.cpuUsage();
  await import("foldwise");
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1000);`;

/** The time is that of a whole process, Node's own start included. */
function starting(name: string, args: readonly string[], score?: (output: string) => number): Case {
  return benchmark({
    name,
    data: () => simulate({ rows: 10, columns: 1 }),
    run: () => execFileSync(process.execPath, args, { encoding: "utf8" }),
    score,
    peers: [],
  });
}

export const cases = [
  starting("Node alone", ["--eval", "0"]),
  starting(
    "import; the score is its own CPU time, to be under 60 ms",
    ["--input-type=module", "--eval", TIMED_IMPORT],
    Number,
  ),
  starting("foldwise --help, to be under 150 ms", ["dist/node/cli.js", "--help"]),
];
