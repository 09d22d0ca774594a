import { expect, test } from "vitest";
import { bootstrap, random, table } from "../../src/index.ts";
import { mean, quantile, variance } from "../../src/math/index.ts";
import { correlation } from "../bootstrap/correlation.ts";
import { close } from "../metrics/close.ts";
import { example } from "./examples.ts";

const { recipe, rows, computed } = example("bootstrap-correlation");
const correlationOf = (pairs) => correlation(pairs.column("x"), pairs.column("y"));
const sample = table({ x: computed.x, y: computed.y });

test("bootstrap-correlation: the population and its sample", () => {
  const stream = random(recipe.seed);
  const round = (value) => Number(value.toFixed(1));
  const x = stream.normal(10000, { mean: 100, sd: 10 }).map(round);
  const y = stream.normal(10000, { sd: 5 }).map((error, row) => x[row] + round(error));
  expect(correlation(x, y)).toBeCloseTo(computed.populationCor, 12);
  expect(stream.sample(10000, 100)).toEqual(rows.sample);
  expect(correlationOf(table({ x, y }).take(rows.sample))).toBeCloseTo(computed.sampleCor, 12);
});

test("bootstrap-correlation: one seed for each resample", () => {
  const replicates = Array.from({ length: 10000 }, (_, index) =>
    correlationOf(sample.take(random(index + 1).sample(100, 100, { replace: true }))),
  );
  expect(replicates.slice(0, 10)).toEqual(close(computed.firstReplicates, 12));
  expect([mean(replicates), Math.sqrt(variance(replicates))]).toEqual(close([computed.mean, computed.sd], 12));
  const sorted = Float64Array.from(replicates).sort();
  expect([0.025, 0.975].map((p) => quantile(sorted, p))).toEqual(close(computed.percentile95, 12));
});

test("bootstrap-correlation: one call agrees, within the noise of other resamples", async () => {
  const { estimate, se, percentile } = await bootstrap(correlationOf, sample, { resamples: 10000 });
  expect(estimate).toBeCloseTo(computed.sampleCor, 12);
  expect(se).toBeCloseTo(computed.sd, 3);
  expect([percentile.lower, percentile.upper]).toEqual(close(computed.percentile95, 2));
});
