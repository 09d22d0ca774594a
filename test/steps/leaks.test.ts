import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "../../src/learner/pipeline/index.ts";
import { random } from "../../src/math/index.ts";
import { dropNearConstant, impute, lumpRare, pca, rebalance, selectBest, standardize } from "../../src/steps/index.ts";
import { table } from "../../src/table/index.ts";
import { prepared } from "../pipeline/support.ts";

const ROW_COUNT = 60;

function randomRow(stream, spread, levels) {
  const number = () => (stream.uniform() < 0.05 ? null : spread * stream.normal());
  const level = () => levels[Math.floor(stream.uniform() ** 2 * levels.length)];
  return {
    y: stream.normal(),
    label: level(),
    x: number(),
    z: number(),
    rare: Number(stream.uniform() < spread / 25),
    g: level(),
    flat: spread,
    w: 1 + stream.below(3),
  };
}

const cases = [
  ...[
    "poly(x, 3)",
    "polym(x, z, degree = 2)",
    "ns(x, 4)",
    "I(exp(scale(x) / 1e4) * scale(z))",
    "g * x",
    "factor(rare)",
    ".",
  ].map((terms) => [`scale(y) ~ ${terms}`, []]),
  ...[
    impute(),
    impute({ method: "mean", indicators: true }),
    standardize(),
    pca(),
    selectBest({ count: 2 }),
    lumpRare({ minShare: 0.2 }),
    dropNearConstant(),
  ].map((step) => ["y ~ .", [step]]),
  ...["weights", "down", "up"].map((method) => [
    "label ~ .",
    [rebalance({ method }), impute(), selectBest({ count: 3 }), pca()],
  ]),
];

test.each(cases)("%s with %j learns nothing from other rows, and replays as it trained", (formula, steps) => {
  const check = (seed, missing) => {
    const stream = random(seed);
    const data = Array.from({ length: ROW_COUNT }, () => randomRow(stream, 1, "bcd"));
    const rows = stream.sample(ROW_COUNT, 45, { replace: true });
    const changed = table(data.map((row, index) => (rows.includes(index) ? row : randomRow(stream, 50, "adez"))));
    const [first, second] = [table(data), changed].map((given) =>
      prepared(formula, given, { rows, steps, missing, weights: "w" }),
    );
    const seenBy = ({ pipeline, notes, training: { frame, ...rest } }) => [
      pipeline,
      notes,
      rest,
      frame.values.map((values) => [...rest.rows].map((row) => values[row])),
    ];
    expect(seenBy(second)).toEqual(seenBy(first));
    expect(replay(second.pipeline, changed).values).toEqual(second.training.frame.values);
    const alone = replay(second.pipeline, [changed.toObjects()[ROW_COUNT - 2]]);
    expect(alone.values.map(([value]) => value)).toEqual(
      second.training.frame.values.map((values) => values[ROW_COUNT - 2]),
    );
  };
  fc.assert(fc.property(fc.nat(1e6), fc.constantFrom("drop", "route"), check), { seed: 1, numRuns: 12 });
});
