import { expect, test } from "vitest";
import { bootstrap, evaluate, linear, random, table } from "../../src/index.ts";
import { mean } from "../../src/math/index.ts";

const covers = ({ lower, upper }, truth) => Number(lower <= truth && truth <= upper);

/** Within three standard errors of 95%, less the point or so that small samples lose. */
function expectNominal(hits, name) {
  const margin = 3 * Math.sqrt((0.95 * 0.05) / hits.length);
  expect(mean(hits), name).toBeGreaterThan(0.94 - margin);
  expect(mean(hits), name).toBeLessThan(0.95 + margin);
}

test("all four intervals cover a skewed mean", async () => {
  const stream = random(1);
  const results = [];
  for (let seed = 0; seed < 600; seed++) {
    const x = stream.uniform(80).map((value) => -Math.log(value));
    const statistic = (sample) => mean(sample.stored("x").values);
    results.push(await bootstrap(statistic, table({ x }), { resamples: 399, seed }));
  }
  for (const method of ["bca", "percentile", "basic", "normal"]) {
    expectNominal(
      results.map((result) => covers(result[method], 1)),
      method,
    );
  }
});

test("with dependent rows, only resampling whole groups covers", async () => {
  const stream = random(2);
  const hits = { grouped: [], plain: [] };
  for (let seed = 0; seed < 200; seed++) {
    const rows = stream
      .normal(50)
      .flatMap((effect, g) => stream.normal(4, { mean: effect, sd: 0.3 }).map((x) => ({ g, x })));
    const statistic = (_, picked) => picked.reduce((sum, row) => sum + rows[row].x, 0) / picked.length;
    hits.grouped.push(covers((await bootstrap(statistic, rows, { resamples: 199, seed, group: "g" })).bca, 0));
    if (seed < 80) hits.plain.push(covers((await bootstrap(statistic, rows, { resamples: 199, seed })).bca, 0));
  }
  expectNominal(hits.grouped, "grouped");
  expect(mean(hits.plain)).toBeLessThan(0.85);
});

test.each([100, 2500])("the interval of a test error on %i rows covers", async (rowCount) => {
  const model = await linear("y ~ x").fit(table({ x: [0, 1, 2], y: [0, 1, 2] }));
  const stream = random(3);
  const hits = Array.from({ length: rowCount > 2000 ? 80 : 200 }, (_, seed) => {
    const x = stream.normal(rowCount);
    const rows = table({ x, y: x.map((value) => value + stream.normal()) });
    return covers(evaluate(model, rows, { level: 0.95, seed }).intervals.rmse, 1);
  });
  expectNominal(hits, "rmse");
});
