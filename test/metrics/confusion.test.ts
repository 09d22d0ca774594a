import { expect, test } from "vitest";
import { confusionMatrix } from "../../src/metrics/index.ts";
import caret from "../fixtures/metrics/caret.json" with { type: "json" };
import { close } from "./close.ts";

const rates = (row) => ({
  sensitivity: row.Sensitivity,
  specificity: row.Specificity,
  positivePredictiveValue: row["Pos Pred Value"],
  negativePredictiveValue: row["Neg Pred Value"],
  precision: row.Precision,
  recall: row.Recall,
  f1: row.F1,
  prevalence: row.Prevalence,
  detectionRate: row["Detection Rate"],
  detectionPrevalence: row["Detection Prevalence"],
  balancedAccuracy: row["Balanced Accuracy"],
});

test.each(Object.entries(caret))("%s classes, as caret", (_, { actual, predicted, counts, overall, byClass }) => {
  const expected = {
    counts,
    accuracy: overall.Accuracy,
    accuracyInterval: { lower: overall.AccuracyLower, upper: overall.AccuracyUpper },
    noInformationRate: overall.AccuracyNull,
    accuracyP: overall.AccuracyPValue,
    kappa: overall.Kappa,
    mcnemarP: overall.McnemarPValue,
    ...(byClass.length === 1 ? rates(byClass[0]) : { byClass: byClass.map(rates) }),
  };
  expect(confusionMatrix({ actual, predicted })).toMatchObject(close(expected));
  const evenly = confusionMatrix({ actual, predicted, weights: actual.map(() => 0.25) });
  expect(evenly).toMatchObject(close({ ...expected, counts: counts.map((row) => row.map((count) => count / 4)) }));
});

const actual = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0];
const predicted = [1, 1, 1, 0, 1, 1, 0, 0, 0, 0];

test("the last class is positive unless another is named", () => {
  const expected = { positive: 1, sensitivity: 0.75, specificity: 2 / 3, precision: 0.6 };
  expect(confusionMatrix({ actual, predicted })).toMatchObject(close(expected));
  expect(confusionMatrix({ actual, predicted, positive: 0 })).toMatchObject(close({ positive: 0, sensitivity: 2 / 3 }));
});

test("it prints with labelled axes", () => {
  expect(String(confusionMatrix({ actual, predicted }))).toMatchInlineSnapshot(`
    "Confusion Matrix and Statistics

               Actual
    Predicted  0  1
            0  4  1
            1  2  3

                   Accuracy : 0.7000
                     95% CI : (0.3475, 0.9333)
        No Information Rate : 0.6000
        P-Value [Acc > NIR] : 0.3823

                      Kappa : 0.4000
     Mcnemar's Test P-Value : 1

                Sensitivity : 0.7500
                Specificity : 0.6667
             Pos Pred Value : 0.6000
             Neg Pred Value : 0.8000
                         F1 : 0.6667
                 Prevalence : 0.4000
             Detection Rate : 0.3000
       Detection Prevalence : 0.5000
          Balanced Accuracy : 0.7083

           'Positive' Class : 1"
  `);
  expect(String(confusionMatrix({ actual: caret.three.actual, predicted: caret.three.predicted }))).toMatch(
    /Statistics by Class:\n\n +Class: a +Class: b +Class: c\nSensitivity/,
  );
});

test("spellings of a class agree, and rows with a gap are counted", () => {
  const found = confusionMatrix({ actual: ["yes", "no", "no", null], predicted: ["Yes", "NO", null, "no"] });
  expect(found).toMatchObject({ classes: ["no", "yes"], accuracy: 1, rowCount: 2, rowsLeftOut: 2 });
  expect(confusionMatrix({ actual: [2, 10], predicted: ["2", "10"] })).toMatchObject({ classes: [2, 10], accuracy: 1 });
  const odd = ["__proto__", "constructor"];
  expect(confusionMatrix({ actual: odd, predicted: odd }).counts.flat()).toEqual([1, 0, 0, 1]);
});

test("mistakes are named", () => {
  expect(() => confusionMatrix({ actual, predicted: [1] })).toThrow('"actual" has 10 values and "predicted" has 1');
  expect(() => confusionMatrix({ actual: [0, 1], predicted: [0.2, 1] })).toThrow("Give predicted classes");
  expect(() => confusionMatrix({ actual: [0, 1], predicted: ["no", "yes"] })).toThrow("spelt as the actual ones");
  expect(() => confusionMatrix({ actual, predicted, positive: "yes" })).toThrow('They are "0", "1"');
  expect(() => confusionMatrix({ actual: [], predicted: [] })).toThrow("no row");
  expect(() => confusionMatrix(undefined)).toThrow('needs the "actual" option');
  const many = Array.from({ length: 1001 }, (_, index) => index);
  expect(() => confusionMatrix({ actual: many, predicted: many })).toThrow("up to 1,000 classes");
});
