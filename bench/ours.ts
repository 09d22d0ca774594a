// Times one case for Foldwise, in a process of its own, by the same rule as bench/peers/harness.*.
import type { Table } from "foldwise";
import { fromColumns } from "../src/table/columnar.ts";
import { loadCases, type Measurement } from "./case.ts";
import { readExchange } from "./exchange.ts";

const [suite, name, folder] = process.argv.slice(2);
const found = (await loadCases(suite)).find((candidate) => candidate.name === name);
if (found === undefined) throw new Error(`No case "${name}" in ${suite}.`);

const { names, columns } = readExchange(folder);
/** New views of the same memory: the library's caches go by an array's identity, so they start empty. */
function freshTable(): Table {
  const views = columns.map((column) =>
    column.type === "category"
      ? { ...column, codes: column.codes.subarray() }
      : { ...column, values: column.values.subarray() },
  );
  return fromColumns(names, views);
}

const prepared = await found.prepare?.(freshTable(), folder);
const seconds: number[] = [];
let result: unknown;
let peakBytes = 0;
for (let total = 0; total < 2 && seconds.length < 30; total += seconds[seconds.length - 1]) {
  const fresh = freshTable();
  const start = performance.now();
  result = await found.run(fresh, prepared);
  seconds.push((performance.now() - start) / 1000);
  peakBytes ||= process.resourceUsage().maxRSS * 1024;
}
const score = await found.score?.(result, freshTable());
console.log(JSON.stringify({ seconds, score, peakBytes } satisfies Measurement));
