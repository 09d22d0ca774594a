// Awkward rows for a model, and the comparison of exported code with `predict` on them.
import { expect } from "vitest";
import { random, table } from "../../src/index.ts";

function neighbours(value) {
  const bits = new BigInt64Array(Float64Array.of(value).buffer)[0];
  return value === 0 ? [0] : [...new Float64Array(BigInt64Array.of(bits - 1n, bits, bits + 1n).buffer)];
}

/** Each threshold on a plain number, of splits and surrogates, and the doubles on either side of it. */
function thresholdCells(model) {
  const { state, pipeline } = model.record;
  const groves = state.groves ?? (state.trees ? [state.trees] : []);
  return groves
    .flatMap((trees) => [trees, trees.surrogates ?? []].flat())
    .flatMap(({ splits, values }) =>
      [...splits].flatMap((split, node) => {
        const name = pipeline.layout.features[split >> 3]?.name;
        const isPlain = model.inputs.some((input) => input.name === name && input.type === "number");
        return isPlain && (split & 4) === 0 ? neighbours(values[node]).map((value) => [name, value]) : [];
      }),
    );
}

const AWKWARD = {
  number: [null, 0, -1, 1, 2, 8, 1000, 2 ** 29, -999, 1e-9, -3e4, Infinity, -Infinity, Number.NaN],
  category: [
    null,
    "",
    "NA",
    "n/a",
    "unknown",
    "Atlantis",
    "(other)",
    " Lyon ",
    "LYON",
    "new york",
    "ZÜRICH",
    "AA",
    "North",
  ],
  boolean: [null],
  date: [null, new Date(0), new Date("2031-05-06T07:08:09.123Z")],
};
const MOST_CHANGES = 900;

/** Training rows, then rows with one awkward cell, then rows with many gaps. */
export function rowsFor(model, data) {
  const given = (Array.isArray(data) ? data : data.toObjects()).slice(0, 150);
  const rowWith = (at, cell) =>
    Object.fromEntries(model.inputs.map(({ name }) => [name, cell(name, given[at % given.length][name])]));
  const awkward = model.inputs.slice(0, 8).flatMap(({ name, type }) => AWKWARD[type].map((value) => [name, value]));
  const changes = [...awkward, ...thresholdCells(model).slice(0, MOST_CHANGES)];
  const draws = random(3);
  return [
    ...given.map((_, at) => rowWith(at, (_name, value) => value)),
    ...changes.map(([changed, cell], at) => rowWith(at, (name, value) => (name === changed ? cell : value))),
    ...given.map((_, at) => rowWith(at, (_name, value) => (draws.uniform() < 0.5 ? null : value))),
  ];
}

export async function fitCase({ learner, data }) {
  const model = await learner.fit(Array.isArray(data) ? table(data) : data, { threads: 1 });
  return { model, rows: rowsFor(model, data) };
}

/** Sums are taken in another order, and each engine has its own exp() and log(). */
const TOLERANCE = 1e-11;

function agrees(actual, expected) {
  if (actual === expected) return true;
  return (
    typeof actual === "number" &&
    typeof expected === "number" &&
    Math.abs(actual - expected) <= TOLERANCE * Math.max(1, Math.min(Math.abs(actual), Math.abs(expected)))
  );
}

/** Each of `results` is a row's prediction, followed by its probabilities if those were exported. */
export function expectAgreement(model, rows, results, hasProbabilities) {
  const probabilities = hasProbabilities ? model.probabilities(rows) : [];
  const expected = model
    .predict(rows)
    .map((prediction, at) => [
      prediction,
      ...(hasProbabilities ? model.classes : []).map((label) => probabilities[at]?.[String(label)] ?? null),
    ]);
  expect(results).toHaveLength(rows.length);
  expect(expected.filter(([prediction]) => prediction !== null).length).toBeGreaterThan(10);
  const differing = rows.flatMap((row, at) =>
    expected[at].every((value, place) => agrees(results[at][place], value))
      ? []
      : { row, exported: results[at], expected: expected[at] },
  );
  expect(differing.slice(0, 3)).toEqual([]);
}
