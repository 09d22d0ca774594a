import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { FoldwiseError } from "../../src/common/index.ts";
import { pipelineSchema, replay } from "../../src/learner/pipeline/index.ts";
import { table } from "../../src/table/index.ts";
import { designColumns, prepared } from "../pipeline/support.ts";

const data = table({
  y: [1, 2, 4, 3, 7, 5],
  x: [0, -1, 2, 3.5, null, 9],
  z: [1, 2, 3, 4, 5, 6],
  g: ["a", "b", "a", null, "c", "b"],
  b: [true, false, true, true, false, false],
  day: [1, 2, 3, 5, 8, 13].map((day) => new Date(Date.UTC(2024, 0, day))),
  none: [null, null, null, null, null, null],
});
const schema = pipelineSchema();
const LEAVES = [
  "x",
  "z",
  "g",
  "b",
  "day",
  "none",
  "y",
  ".",
  "0",
  "1",
  "2",
  "0.5",
  "1e308",
  "TRUE",
  '"a"',
  '"2024-01-03"',
  "`z`",
];
const OPERATORS = ["+", "+", "-", "*", "/", ":", "^", "%in%", "%%", "==", ">", "&", "|"];
const CALLS = [
  "I",
  "I",
  "log",
  "sqrt",
  "exp",
  "scale",
  "factor",
  "relevel",
  "poly",
  "polym",
  "ns",
  "offset",
  "c",
  "pmax",
];
const NAMES = [
  "",
  "",
  "",
  "",
  "",
  "degree = ",
  "raw = ",
  "knots = ",
  "Boundary.knots = ",
  "intercept = ",
  "ref = ",
  "center = ",
];

/** Whatever is accepted must also store, and replay to the frame that it was trained on. */
function isAccepted(formula) {
  try {
    const { pipeline, training } = prepared(formula, data);
    expect(v.safeParse(schema, pipeline).issues).toBeUndefined();
    expect(replay(pipeline, data).values.map((values) => [...values])).toEqual(
      training.frame.values.map((values) => [...values]),
    );
    expect(designColumns(training.frame, training.rows).flat().some(Number.isNaN)).toBe(false);
    expect(training.response.every(Number.isFinite)).toBe(true);
    return true;
  } catch (error) {
    if (error instanceof FoldwiseError) return false;
    throw error;
  }
}

test("any text gives a result or a FoldwiseError", () => {
  const token = fc.oneof(
    fc.constantFrom(...LEAVES, ...OPERATORS, ...CALLS, ..."()(),~`\"'\\=! "),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  const text = fc
    .tuple(fc.constantFrom("", "y ~ "), fc.array(token, { maxLength: 10 }))
    .map(([start, tokens]) => start + tokens.join(""));
  fc.assert(
    fc.property(text, (formula) => void isAccepted(formula)),
    { seed: 1, numRuns: 3000 },
  );
});

test("so does any well-formed formula", () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      { weight: 3, arbitrary: fc.constantFrom(...LEAVES, "x", "z", "z", "z", "g", "2") },
      fc.tuple(tie("node"), fc.constantFrom(...OPERATORS), tie("node")).map((parts) => parts.join(" ")),
      fc.tuple(fc.constantFrom("", "-", "!"), tie("node")).map(([sign, inner]) => `${sign}(${inner})`),
      { weight: 2, arbitrary: tie("call") },
    ),
    call: fc
      .tuple(
        fc.constantFrom(...CALLS),
        tie("node"),
        fc.array(fc.tuple(fc.constantFrom(...NAMES), tie("node")), { maxLength: 1 }),
      )
      .map(([name, first, more]) => `${name}(${[first, ...more.map((argument) => argument.join(""))]})`),
  }));
  const formulas = fc.oneof(
    node.map((right) => `y ~ ${right}`),
    node.map((left) => `${left} ~ b`),
  );
  let accepted = 0;
  const count = (formula) => {
    accepted += Number(isAccepted(formula));
  };
  fc.assert(fc.property(formulas, count), { seed: 1, numRuns: Number(process.env.FOLDWISE_FUZZ_RUNS ?? 4000) });
  expect(accepted).toBeGreaterThan(500);
});
