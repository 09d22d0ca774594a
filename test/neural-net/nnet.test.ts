import { expect, test } from "vitest";
import { allRows } from "../../src/common/index.ts";
import { crossValidate, folds, neuralNet, readTable } from "../../src/index.ts";
import { prepareFit } from "../../src/learner/index.ts";
import { networkDesign, shapeOf } from "../../src/models/neural-net/shape.ts";
import { standardizeTraining } from "../../src/models/standardized/index.ts";
import nnet from "../fixtures/neural-net/nnet.json" with { type: "json" };
import { objectiveOf } from "./support.ts";

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const varianceOfMean = (values) => mean(values.map((value) => (value - mean(values)) ** 2)) / (values.length - 1);

test.each(nnet.minima)(
  "nnet's minimum on $file is one here, of the same value",
  async ({ file, formula, decay, ...found }) => {
    const table = await readTable(`data/${file}`);
    const { training } = prepareFit(neuralNet(formula).spec, table, allRows(table.rowCount), { seed: 1 });
    const [data] = standardizeTraining("test", networkDesign(training.frame.layout), training, "standardize");
    const shape = shapeOf({ hidden: 2 }, data.width, training.target);
    const { value, gradient } = await objectiveOf(shape, data, decay)(found.weights);
    expect(shape.likelihood === "gaussian" ? 2 * value : value).toBeCloseTo(found.value, 4);
    expect(Math.max(...gradient.map(Math.abs))).toBeLessThan(1e-3);
  },
);

test.each(nnet.crossValidated)("the cross-validated error on $file is within noise of nnet's", async (expected) => {
  const table = await readTable(`data/${expected.file}`);
  const resampling = folds([...allRows(table.rowCount)].map((row) => row % 5));
  const errors = [];
  for (let seed = 1; seed <= expected.errors.length; seed++) {
    const { metrics } = await crossValidate(neuralNet(expected.formula, expected.options), table, {
      resampling,
      seed,
      threads: 1,
    });
    errors.push((metrics.logLoss ?? metrics.mse).pooled);
  }
  // Three standard errors of the random starts, and 0.5% for where each solver stops.
  const noise = 3 * Math.sqrt(varianceOfMean(errors) + varianceOfMean(expected.errors)) + 0.005 * mean(expected.errors);
  expect(Math.abs(mean(errors) - mean(expected.errors))).toBeLessThan(noise);
});
