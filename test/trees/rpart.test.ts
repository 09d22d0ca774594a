import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compareWithRpart } from "./against-rpart.ts";

// For a larger run: Rscript test/fixtures/trees/rpart.R 1000 FILE, then set FOLDWISE_RPART_CASES=FILE.
const cases = JSON.parse(readFileSync(process.env.FOLDWISE_RPART_CASES ?? "test/fixtures/trees/rpart.json", "utf8"));

test("nodes, surrogates, cp table and predictions equal rpart's on random tables", async () => {
  const results = [];
  for (const fixture of cases) results.push({ seed: fixture.seed, result: await compareWithRpart(fixture) });
  expect(results.filter(({ result }) => result !== "equal" && result !== "tie")).toEqual([]);
  expect(results.filter(({ result }) => result === "equal").length).toBeGreaterThan(0.98 * cases.length);
});
