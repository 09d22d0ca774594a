import { describe, expect, test } from "vitest";
import { FoldwiseError, loadModel, modelToBytes, table } from "../../src/index.ts";
import { numbersOf, sampleRows, subjects } from "./learners.ts";

const rows = sampleRows(60, 3);
const fresh = sampleRows(5, 4);
const changed = (change) => rows.map((row, index) => ({ ...row, ...change(row, index) }));

const awkwardTables = {
  "no rows": table(rows).take([]),
  "one row": rows.slice(0, 1),
  "two rows": rows.slice(0, 2),
  "four rows": rows.slice(0, 4),
  "one class or value": changed(() => ({ amount: 3, answer: "no", kind: "low" })),
  "a class of one row": changed((_row, index) => (index === 0 ? { kind: "rare" } : {})),
  "an all-missing column": changed(() => ({ b: null })),
  "a missing response": changed(() => ({ amount: null, answer: null, kind: null })),
  "scattered gaps": changed((_row, index) => ({ [["a", "group", "amount", "answer", "times"][index % 5]]: null })),
  "constant predictors": changed(() => ({ a: 1, b: 2, c: 3, group: "north" })),
  "a repeated column": changed((row) => ({ b: row.a })),
  "an infinite value": changed((_row, index) => (index === 7 ? { a: Infinity } : {})),
};

describe.each(subjects)("$name", ({ learner, task, response }) => {
  test.each(Object.keys(awkwardTables))("answers or refuses %s", async (name) => {
    const model = await learner()
      .fit(awkwardTables[name])
      .catch((error) => error);
    if (model instanceof Error) {
      expect(model).toBeInstanceOf(FoldwiseError);
      return;
    }
    const numbers = numbersOf(model, fresh);
    expect(numbers.every(Number.isFinite)).toBe(true);
    expect(String(model)).not.toMatch(/NaN|undefined/);
    expect(numbersOf(await loadModel(await modelToBytes(model)), fresh)).toEqual(numbers);
  });

  test("gives a prediction or null for an incomplete row, and leaves its neighbours alone", async () => {
    const model = await learner().fit(sampleRows(150, 5));
    const [before, gapped, after] = model.predict([fresh[0], { ...fresh[1], a: null }, fresh[2]]);
    expect([before, after]).toEqual([...model.predict([fresh[0], fresh[2]])]);
    expect(gapped === null || Number.isFinite(gapped) || model.classes.includes(gapped)).toBe(true);
  });

  test("takes names that JavaScript's objects also use", async () => {
    const respell = (value) => ({ no: "__proto__", low: "__proto__", north: "toString" })[value] ?? value;
    const renamed = sampleRows(150, 5).map((row) => ({
      ["__proto__"]: row.a,
      constructor: respell(row.group),
      [response]: respell(row[response]),
    }));
    const model = await loadModel(
      await modelToBytes(await learner({ task }, "`__proto__` + constructor").fit(renamed)),
    );
    expect(numbersOf(model, renamed).every(Number.isFinite)).toBe(true);
    expect(String(model)).toContain("__proto__");
  });

  test("refuses an unknown option, and a run that was cancelled", async () => {
    expect(() => learner({ wieghts: "times" })).toThrow(/Did you mean "weights"/);
    await expect(learner().fit(rows, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "cancelled" });
  });
});
