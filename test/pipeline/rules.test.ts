import { describe, expect, test } from "vitest";
import {
  completeRows,
  observedResponse,
  replay,
  toResponseScale,
  unseenLevels,
} from "../../src/learner/pipeline/index.ts";
import { cellAt, table } from "../../src/table/index.ts";
import { designColumns, designNames, failure, featureNames, prepared } from "./support.ts";

const base = { x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 5] };
const g = ["a", "b", "a", "b", "c"];

describe("the dot", () => {
  test.each([
    ["note", [null, null, null, null, null], "is empty"],
    ["unit", ["m", "m", null, "m", "m"], "is constant"],
    ["year", [1, 1, 1, 1, 1], "is constant"],
    ["code", ["r1", "r2", "r3", "r4", "r5"], "identifier"],
    ...["id", "ID", "user_id", "PassengerId", "Patient ID", "Unnamed: 0", "column1"].map((name) => [
      name,
      [9, 3, 4, 1, 7],
      "identifier",
    ]),
  ])("leaves out %s, unless it is named", (name, values, reason) => {
    const data = { ...base, [name]: values };
    const result = prepared("y ~ .", data, { rows: [0, 0, 1, 2, 3, 3] });
    expect(featureNames(result)).toEqual(["x"]);
    expect(result.notes).toEqual([expect.stringMatching(`"${name}".*${reason}`)]);
    const named = prepared(`y ~ . + \`${name}\``, data, { missing: "route" });
    expect([featureNames(named), named.notes]).toEqual([["x", name], []]);
    expect(prepared(`y ~ . - \`${name}\``, data).notes).toEqual([]);
  });

  test.each([
    ["acid", [9, 3, 4, 1, 7]],
    ["PAID", [9, 3, 4, 1, 7]],
    ["id", [1, 1, 2, 2, 3]],
    ["index", [0.5, 1, 2, 3, 4]],
    ["kind", g],
  ])("keeps %s", (name, values) =>
    expect(featureNames(prepared("y ~ .", { ...base, [name]: values }))).toEqual(["x", name]),
  );

  test("tells mostly distinct text from a category with many levels", () => {
    const text = (levels) => Array.from({ length: 240 }, (_, row) => `v${row % levels}`);
    const data = { y: text(240).map((_, row) => row), name: text(180), town: text(60) };
    expect(featureNames(prepared("y ~ .", data))).toEqual(["town"]);
  });

  test("leaves out the response's columns, the weights and reserved columns", () => {
    const result = prepared("I(y / n) ~ .", { ...base, n: base.x, w: base.x, g }, { weights: "w", reserved: ["g"] });
    expect(result.pipeline.inputs).toEqual([{ name: "x", type: "number" }]);
    expect(result.notes).toEqual(['Left out "w" and "g", which give the weights, groups or times.']);
  });
});

describe("rows", () => {
  const data = { x: [1, null, 3, 4, 5], y: [2, 4, null, 4, 5], g, w: [1, 2, null, 3, 0] };

  test("those without a response, a weight or a predictor are left out, each with a note", () => {
    const { training, notes, pipeline } = prepared("y ~ x + g", data, { weights: "w" });
    expect([[...training.rows], [...training.response], [...training.weights]]).toEqual([
      [0, 3],
      [2, 4],
      [1, 3],
    ]);
    expect(pipeline.layout.features[1]).toMatchObject({ levels: ["a", "b"], shares: Float64Array.of(0.25, 0.75) });
    expect(notes).toEqual([
      'Left out 1 row with a missing response "y".',
      "Left out 1 row with a weight of 0.",
      'Left out 1 row with a missing value in "x".',
    ]);
  });

  test("a family that routes missing values keeps them", () => {
    const { training } = prepared("y ~ x", data, { missing: "route" });
    expect([[...training.rows], [...completeRows(training.frame)]]).toEqual([
      [0, 1, 3, 4],
      [0, 2, 3, 4],
    ]);
  });

  test.each([[-1], [null], [Infinity]])("a weight of %s is refused", (weight) => {
    expect(failure(() => prepared("y ~ x", { ...base, w: [1, weight, 1, 1, 1] }, { weights: "w" }))).toMatch(
      /^bad-data: Row 2, column "w"/,
    );
  });

  test("an infinite value is refused in training, and missing in prediction", () => {
    const infinite = { ...base, x: [1, 2, Infinity, 4, 5] };
    expect(failure(() => prepared("y ~ x", infinite))).toMatch(/^bad-data: "x" is infinite in row 3/);
    expect(failure(() => prepared("x ~ y", infinite))).toMatch(/^bad-data: The response "x" is not finite in row 3/);
    const { pipeline, training } = prepared("y ~ x", infinite, { rows: [0, 1, 3] });
    expect([training.frame.values[0][2], replay(pipeline, [{ x: -Infinity }]).values[0][0]]).toEqual([
      Number.NaN,
      Number.NaN,
    ]);
  });

  test("an undefined value is missing, with a note", () => {
    expect(prepared("y ~ sqrt(x - 2)", base).notes[0]).toBe(
      '"sqrt(x - 2)" is undefined in 1 row, as in row 1, where "x" is 1. It counts as missing.',
    );
  });

  test("a plain numeric column is not copied, and only such formulas let folds share a frame", () => {
    const given = table(base);
    expect(prepared("y ~ x", given).training.frame.values[0]).toBe(given.stored("x").values);
    const formulas = [
      "y ~ poly(x, 2, raw = TRUE) + log(x)",
      "y ~ poly(x, 2)",
      "y ~ ns(x, 2)",
      "y ~ I(scale(x)^2)",
      "scale(y) ~ x",
    ];
    expect(formulas.map((formula) => prepared(formula, given).isDataFree)).toEqual([true, false, false, false, false]);
  });
});

describe("the response", () => {
  test.each([
    ["y", { y: [0, 1, 1] }, {}, [], -1],
    ["y", { y: [0, 1, 1] }, { tasks: ["classification"] }, [0, 1], 1],
    ["y", { y: [10, 9, 2] }, { task: "classification" }, [2, 9, 10], -1],
    ["factor(y)", { y: [0, 1, 1] }, { positive: "0" }, [0, 1], 0],
    ["y", { y: ["yes", "no", "no"] }, {}, ["no", "yes"], 1],
    ["y", { y: [true, false, true] }, {}, [false, true], 1],
    ["y", { y: [true, false, true] }, { tasks: ["regression"] }, [], -1],
    ["I(y > 1)", { y: [0, 1, 2] }, {}, [false, true], 1],
    ['I(y == "b")', { y: ["a", "b", "c"] }, {}, [false, true], 1],
  ])("%s of %j with %j", (response, data, options, classes, positive) => {
    const task = classes.length > 0 ? "classification" : "regression";
    expect(prepared(`${response} ~ 1`, data, options).pipeline.target).toEqual({
      task,
      name: response,
      classes,
      positive,
    });
  });

  test.each([
    ["g ~ x", { tasks: ["regression"] }, /numeric response/],
    ["y ~ x", { tasks: ["regression"], task: "classification" }, /not classification/],
    ["g ~ x", { positive: "d" }, /no class "d"/],
    ["y ~ x", { positive: 5 }, /regression/],
    ["log(y) ~ x", { task: "classification" }, /Transforming classes/],
    ["I((y - 3)^2) ~ x", {}, /cannot be undone in row 1/],
  ])("%s with %j is refused", (formula, options, message) =>
    expect(() => prepared(formula, { ...base, g }, options)).toThrow(message),
  );

  test.each([
    "log(y)",
    "log(y + 1)",
    "log(y, 3)",
    "log10(y)",
    "log2(y)",
    "log1p(y)",
    "sqrt(y)",
    "exp(-y)",
    "I(1 / y)",
    "I(3 - 2^y)",
    "I((y^0.3 - 1) / 0.3)",
    "I(y^2)",
    "scale(log(y))",
  ])("%s is predicted and scored as y", (response) => {
    const { pipeline, training } = prepared(`${response} ~ x`, base);
    expect([...toResponseScale(pipeline, training.response)]).toEqual(base.y.map((value) => expect.closeTo(value, 11)));
    expect(observedResponse(`${response} ~ x`, table({ Y: base.y }))).toMatchObject({
      name: "y",
      column: { values: Float64Array.from(base.y) },
    });
  });

  test("one that cannot be undone keeps its own scale", () => {
    expect(cellAt(observedResponse("I(y / x) ~ 1", table(base)).column, 3)).toBe(1);
    expect(prepared("abs(y - 3) ~ x", base).pipeline.inverse).toBeUndefined();
  });
});

describe("levels", () => {
  const data = { ...base, g: ["red", "blue", "red", "blue", "tan"], k: [10, 2, 2, 10, 2] };

  test("the reference can be chosen", () => {
    expect(designNames("y ~ g + factor(k)", data)).toEqual(["gred", "gtan", "factor(k)10"]);
    expect(designNames("y ~ g + factor(k)", data, { reference: { g: "tan", k: 10 } })).toEqual([
      "gblue",
      "gred",
      "factor(k)2",
    ]);
    expect(() => prepared("y ~ g + k", data, { reference: { k: 10 } })).toThrow(/factor\(\)/);
  });

  test("a comparison with text minds letter case only where the training levels do", () => {
    const compared = (g) => [
      ...replay(prepared('y ~ I(g == "red")', { y: [1, 2], g }).pipeline, [{ g: "Red" }]).values[0],
    ];
    expect([compared(["red", "tan"]), compared(["red", "Red"])]).toEqual([[1], [0]]);
  });

  test("indicator coding keeps every level", () => {
    const { training } = prepared("y ~ factor(k)", data);
    expect(designColumns(training.frame, training.rows, { coding: "indicators" })).toEqual([
      [0, 1, 1, 0, 1],
      [1, 0, 0, 1, 0],
    ]);
  });

  test("unseen ones take the shares and are counted, and another letter case is no new level", () => {
    const { pipeline, training } = prepared("y ~ g + factor(k)", data, { rows: [0, 1, 2, 3] });
    const rows = [
      { g: "RED", k: 7 },
      { g: "tan", k: 7 },
      { g: null, k: 10 },
    ];
    const frame = replay(pipeline, rows);
    expect(designColumns(frame)).toEqual([
      [1, 0.5, Number.NaN],
      [0.5, 0.5, 1],
    ]);
    const tan = { column: "g", level: "tan", count: 1 };
    expect(unseenLevels(pipeline, rows, frame)).toEqual([tan, { column: "k", level: 7, count: 2 }]);
    expect(unseenLevels(pipeline, table(data), training.frame, Int32Array.of(4))).toEqual([tan]);
    expect(unseenLevels(pipeline, table(data), training.frame, training.rows)).toEqual([]);
  });
});
