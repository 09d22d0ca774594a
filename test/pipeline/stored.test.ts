import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { FoldwiseError } from "../../src/common/index.ts";
import { pipelineSchema, replay, toResponseScale, unseenLevels } from "../../src/learner/pipeline/index.ts";
import { impute, lumpRare, pca, standardize } from "../../src/steps/index.ts";
import { designColumns, prepared } from "./support.ts";

const data = {
  y: [1, 2, 4, 3, 7, 5],
  x: [0, -1, 2, 3.5, null, 9],
  z: [1, 2, 3, 4, 5, 6],
  g: ["a", "b", "a", "a", "c", "b"],
};
const rows = [
  { x: 1, z: 2, g: "a" },
  { x: null, z: 20, g: "new" },
  { x: 3, z: null, g: null },
];
const schema = pipelineSchema();
const pipelines = [
  prepared('log(y) ~ g * polym(x, z, degree = 2) + ns(z, 2) + I(g == "a") + I(scale(x) / 2) + offset(z)', data),
  prepared("y ~ .", data, {
    steps: [impute({ indicators: true }), lumpRare({ maxLevels: 1 }), standardize(), pca({ count: 2 })],
  }),
].map(({ pipeline }) => JSON.parse(JSON.stringify(pipeline, keepArrays), restoreArrays));

// A file holds no shared references, so each place can be altered alone.
function keepArrays(_, value) {
  return ArrayBuffer.isView(value) ? { [value.constructor.name]: [...value] } : value;
}

function restoreArrays(_, value) {
  if (value?.Float64Array) return Float64Array.from(value.Float64Array);
  return value?.Int32Array ? Int32Array.from(value.Int32Array) : value;
}

function pathsOf(value, path = []) {
  const inner =
    typeof value === "object" ? Object.keys(value).flatMap((key) => pathsOf(value[key], [...path, key])) : [];
  return path.length > 0 ? [path, ...inner] : inner;
}

const VALUES = [
  undefined,
  null,
  -2,
  -1,
  0,
  1,
  2,
  0.5,
  1e9,
  Number.NaN,
  Infinity,
  true,
  false,
  [],
  {},
  "",
  "x",
  "g",
  "__proto__",
  "constructor",
];
const WORDS = [
  "column",
  "matches",
  "+",
  "log",
  "keep",
  "isMissing",
  "component",
  "number",
  "category",
  "boolean",
  "date",
  "numeric",
  "levels",
];
const alteration = fc.oneof(
  fc.constantFrom(...VALUES, ...WORDS).map((value) => () => value),
  fc.constantFrom(
    (old) => old?.slice?.(1),
    (old) => (Array.isArray(old) ? [...old, ...old] : old),
    (old) => old?.toReversed?.() ?? old,
  ),
);

function expectSoundReplay(pipeline) {
  const frame = replay(pipeline, rows);
  expect(frame.values.length).toBe(pipeline.layout.features.length);
  for (const [position, feature] of pipeline.layout.features.entries()) {
    const values = frame.values[position];
    const isSound =
      feature.kind === "numeric"
        ? (value) => Math.abs(value) !== Infinity
        : (code) => code >= -2 && code < feature.levels.length;
    expect([values.constructor, values.length, values.every(isSound)]).toEqual([
      feature.kind === "numeric" ? Float64Array : Int32Array,
      rows.length,
      true,
    ]);
  }
  designColumns({ ...frame, layout: pipeline.layout });
  unseenLevels(pipeline, rows, frame);
  expect(toResponseScale(pipeline, Float64Array.of(1, 2)).length).toBe(2);
}

test.each(pipelines)("an altered pipeline is refused, or replays soundly", (original) => {
  expectSoundReplay(v.parse(schema, original));
  const check = (path, alter) => {
    const altered = structuredClone(original);
    const parent = path.slice(0, -1).reduce((part, key) => part[key], altered);
    parent[path.at(-1)] = alter(parent[path.at(-1)]);
    const { success, output } = v.safeParse(schema, altered);
    try {
      if (success) expectSoundReplay(output);
    } catch (error) {
      if (!(error instanceof FoldwiseError)) throw error;
    }
  };
  const numRuns = Number(process.env.FOLDWISE_FUZZ_RUNS ?? 1000);
  fc.assert(fc.property(fc.constantFrom(...pathsOf(original)), alteration, check), { seed: 1, numRuns });
});
