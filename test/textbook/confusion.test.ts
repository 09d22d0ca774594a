import { expect, test } from "vitest";
import { confusionMatrix, evaluate, logistic, readTable } from "../../src/index.ts";
import { close } from "../metrics/close.ts";
import { dataFile, example } from "./examples.ts";

test("cancer-confusion", async () => {
  const { data, recipe, rows, computed, printed } = example("cancer-confusion");
  const cancer = await readTable(dataFile(data));
  const model = await logistic(recipe.formula).fit(cancer.take(rows.train));
  const matrix = confusionMatrix(evaluate(model, cancer.take(rows.test)), { positive: computed.positive });
  const expected = {
    accuracy: computed.Accuracy,
    accuracyInterval: { lower: computed.AccuracyLower, upper: computed.AccuracyUpper },
    noInformationRate: computed.AccuracyNull,
    kappa: computed.Kappa,
    mcnemarP: computed.McnemarPValue,
    sensitivity: computed.Sensitivity,
    specificity: computed.Specificity,
    positivePredictiveValue: computed.PosPredValue,
    negativePredictiveValue: computed.NegPredValue,
    f1: computed.F1,
    prevalence: computed.Prevalence,
    detectionRate: computed.DetectionRate,
    detectionPrevalence: computed.DetectionPrevalence,
    balancedAccuracy: computed.BalancedAccuracy,
  };
  expect(matrix.counts.flat()).toEqual(computed.countsByPredictedRow);
  expect(matrix).toMatchObject(close(expected, 12));
  expect(matrix.accuracyP / computed.AccuracyPValue).toBeCloseTo(1, 10);
  for (const figure of Object.values(printed).flat()) expect(String(matrix)).toContain(String(figure));
});
