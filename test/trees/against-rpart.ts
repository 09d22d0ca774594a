import { table, tree } from "../../src/index.ts";

const near = (ours, theirs) => Math.abs(ours - theirs) <= 1e-9 * Math.max(1, Math.abs(theirs));

/** The first node that differs from rpart's. Splits of equal gain, or sides of equal mean, are a tie, which rounding settles in rpart. */
function compareNodes(ours, theirs) {
  for (const [position, expected] of theirs.entries()) {
    const { id, count, loss, split } = ours[position];
    if (id !== expected.id || count !== expected.count || !near(loss, expected.loss))
      return `rows of node ${expected.id}`;
    if ((split === undefined) !== (expected.feature === undefined)) return `pruning of node ${id}`;
    if (split === undefined) continue;
    if (!near(split.gain, expected.gain)) return `gain of node ${id}`;
    if (split.feature !== expected.feature || !near(split.threshold ?? 0, expected.threshold ?? 0)) return "tie";
    if (split.left !== expected.left) return "tie";
    const agreements = split.surrogates.map((surrogate) => surrogate.agreement);
    if (agreements.length !== expected.agreements.length) return `surrogates of node ${id}`;
    if (!agreements.every((value, index) => near(value, expected.agreements[index]))) return `agreements of node ${id}`;
    if (split.surrogates.some(({ feature }, index) => feature !== expected.surrogates[index])) return "tie";
  }
  return undefined;
}

/** "equal", "tie", or what differs between our tree and rpart's on one case of the fixture. */
export async function compareWithRpart({ train, test, options, nodes, cpTable, predictions }) {
  const model = await tree("y ~ .", { ...options, weights: train.w && "w" }).fit(table(train));
  const difference = compareNodes(model.nodes, nodes);
  if (difference) return difference;
  const allNear = (ours, theirs) => ours.length === theirs.length && ours.every((value, at) => near(value, theirs[at]));
  const sequence = model.cpTable.flatMap(({ cp, splits, relativeError }) => [cp, splits, relativeError]);
  if (!allNear(sequence, cpTable.flat())) return "cp table";
  const rows = table(test);
  const ours = model.task === "regression" ? model.predict(rows) : model.probabilities(rows).flatMap(Object.values);
  return allNear(ours, predictions.flat()) ? "equal" : "predictions";
}
