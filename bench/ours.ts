// Times one case for Foldwise, in a process of its own, by the same rule as bench/peers/harness.*.
import { type Table, table } from "foldwise";
import { loadCases, type Measurement } from "./case.ts";
import { readExchange } from "./exchange.ts";

const [suite, name, folder] = process.argv.slice(2);
const found = (await loadCases(suite)).find((candidate) => candidate.name === name);
if (found === undefined) throw new Error(`No case "${name}" in ${suite}.`);

const { names, columns, rowCount } = readExchange(folder);
// The built library's own class, which wraps stored columns as they are, where `table` would copy them.
const Columnar = table({ x: [1] }).constructor as new (parts: object) => Table;

/** New views of the same memory: the library's caches go by an array's identity, so they start empty. */
function freshTable(): Table {
  const views = columns.map((column) =>
    column.type === "category"
      ? { ...column, codes: column.codes.subarray() }
      : { ...column, values: column.values.subarray() },
  );
  return new Columnar({ names, columns: views, rowCount, notes: [] });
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
