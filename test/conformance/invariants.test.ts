import { beforeAll, describe, expect, test } from "vitest";
import { loadModel, modelToBytes, table } from "../../src/index.ts";
import { numbersOf, sampleRows, subjects } from "./learners.ts";

const training = sampleRows(240, 1);
const fresh = sampleRows(30, 2);

function expectClose(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...actual.map((value, index) => Math.abs(value - expected[index])))).toBeLessThanOrEqual(tolerance);
}

describe.each(subjects)("$name", ({ learner, task, response, tolerance, deterministic, unitFree, repeatsRows }) => {
  let model = null;
  let expected = null;
  beforeAll(async () => {
    model = await learner().fit(training, { threads: 1 });
    expected = numbersOf(model, fresh);
  });

  test("gives one finite prediction for each row", () => {
    const predictions = model.predict(fresh);
    expect(predictions).toHaveLength(fresh.length);
    expect(expected.every(Number.isFinite)).toBe(true);
    expect(model.predict([])).toEqual([]);
    if (task === "regression") return;
    expect(model.classes).toEqual(expect.arrayContaining([...new Set(predictions)]));
    const totals = model
      .probabilities(fresh)
      .map((shares) => Object.values(shares).reduce((sum, share) => sum + share));
    expectClose(totals, Array(fresh.length).fill(1), 1e-6);
  });

  test("predicts a row alone as in a batch", () => {
    expect(fresh.flatMap((row) => numbersOf(model, [row]))).toEqual(expected);
    expect(fresh.flatMap((row) => model.predict([row]))).toEqual([...model.predict(table(fresh))]);
  });

  test("matches columns by name, and needs no others", () => {
    expect(
      numbersOf(
        model,
        fresh.map(({ a, b, c, group }) => ({ extra: "x", GROUP: group, c, b, a })),
      ),
    ).toEqual(expected);
  });

  test("is the same after saving and loading", async () => {
    const loaded = await loadModel(await modelToBytes(model));
    expect(numbersOf(loaded, fresh)).toEqual(expected);
    expect(String(loaded)).toBe(String(model));
  });

  test("is the same on any number of threads", async () => {
    expect(numbersOf(await learner().fit(training, { threads: 3 }), fresh)).toEqual(expected);
  });

  test("takes frozen inputs, and changes no table", async () => {
    const frozen = (rows) => Object.freeze(rows.map((row) => Object.freeze({ ...row })));
    expect(numbersOf(await learner().fit(frozen(training)), frozen(fresh))).toEqual(expected);
    const shared = table(training);
    (await learner().fit(shared)).predict(shared);
    expect(shared.toObjects()).toEqual(training);
  });

  test("predicts a row with an unseen level, and reports it", () => {
    const rows = [{ ...fresh[0], group: "east" }];
    expect(numbersOf(model, rows).every(Number.isFinite)).toBe(true);
    expect(model.predict(rows).unseen).toEqual([{ column: "group", level: "east", count: 1 }]);
    expect(() => model.predict(rows, { unseen: "error" })).toThrow(/"east" in "group"/);
  });

  if (deterministic) {
    test("ignores the order of the training rows", async () => {
      expectClose(numbersOf(await learner().fit(training.toReversed()), fresh), expected, tolerance);
    });
  }

  if (deterministic && task === "classification") {
    test("ignores the spelling of the classes", async () => {
      const respell = (label) => -model.classes.indexOf(label) - 1;
      const rows = training.map((row) => ({ ...row, [response]: respell(row[response]) }));
      const respelled = await learner({ task }).fit(rows);
      expectClose(numbersOf(respelled, fresh, model.classes.map(respell)), expected, tolerance);
      expect(typeof respelled.predict(fresh)[0]).toBe("number");
    });
  }

  if (unitFree) {
    test("ignores a column's offset and units", async () => {
      const convert = (rows) => rows.map((row) => ({ ...row, a: row.a + 1e6, b: row.b * 1e-9, c: row.c * 1e9 }));
      expectClose(numbersOf(await learner().fit(convert(training)), convert(fresh)), expected, tolerance);
    });
  }

  if (repeatsRows) {
    test("takes a whole weight as repeated rows", async () => {
      const repeated = await learner().fit(training.flatMap((row) => Array(row.times).fill(row)));
      const weighted = await learner({ weights: "times" }).fit(training);
      expectClose(numbersOf(weighted, fresh), numbersOf(repeated, fresh), tolerance);
    });
  }
});
