import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { boost, readTable, table } from "../../src/index.ts";
import { mean } from "./support.ts";

const read = (file) => JSON.parse(readFileSync(file, "utf8"));

describe("predictions equal LightGBM's where binning loses nothing", () => {
  const { table: columns, cases } = read("test/fixtures/boost/exact.json");
  test.each(cases)("$name", async ({ formula, options, predicted }) => {
    const data = table(columns);
    const model = await boost(formula, options).fit(data);
    const ours =
      model.task === "regression"
        ? model.predict(data)
        : model.probabilities(data).map((shares) => (model.classes.length === 2 ? shares[1] : Object.values(shares)));
    const actual = ours.slice(0, predicted.length).flat();
    // Both keep gradients in single precision.
    for (const [at, value] of predicted.flat().entries()) expect(actual[at]).toBeCloseTo(value, 4);
  });
});

function errorOf(model, rows, response, loss) {
  if (loss === "log") return mean(model.probabilities(rows).map((shares, at) => -Math.log(shares[rows[at][response]])));
  const gaps = model.predict(rows).map((value, at) => rows[at][response] - value);
  if (loss === "quantile") return mean(gaps.map((gap) => Math.max(0.8 * gap, -0.2 * gap)));
  return mean(gaps.map((gap) => (loss === "absolute" ? Math.abs(gap) : gap * gap)));
}

describe("cross-validated error is within one standard error of LightGBM's, or lower", () => {
  const { tables } = read(process.env.LIGHTGBM_FIGURES ?? "test/fixtures/boost/cross-validated.json");
  test.each(tables)("$file $response $loss", async ({ file, response, predictors, loss, options, errors }) => {
    const rows = (await readTable(file)).toObjects().filter((row) => row[response] !== null);
    const ours = [];
    for (const fold of errors.keys()) {
      const part = (isHeldOut) => rows.filter((_row, at) => (at % errors.length === fold) === isHeldOut);
      const model = await boost({ response, predictors }, options).fit(part(false));
      ours.push(errorOf(model, part(true), response, loss));
    }
    const standardError = Math.sqrt(mean(errors.map((error) => (error - mean(errors)) ** 2)) / (errors.length - 1));
    if (process.env.LIGHTGBM_FIGURES) console.log(file, response, loss, mean(ours), mean(errors), standardError);
    expect(mean(ours)).toBeLessThan(mean(errors) + standardError);
  });
});
