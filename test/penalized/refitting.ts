import { createContext } from "../../src/execution/index.ts";
import { briefContext, prepareFit } from "../../src/learner/index.ts";

export const context = () => briefContext(createContext({ threads: 1 }));

/** What a family is given when its learner is fitted to these rows. */
export function trainingOf(learner, data, rows) {
  return prepareFit(learner.spec, data, Int32Array.from(rows), { seed: 1 }).training;
}

/** Predictions or, row after row, probabilities, from a plain fit to the other rows. */
export async function refit(learner, data, heldOut) {
  const rest = Array.from({ length: data.rowCount }, (_, row) => row).filter((row) => !heldOut.includes(row));
  const model = await learner.fit(data.take(rest));
  const rows = data.take(heldOut);
  if (model.task === "regression") return [...model.predict(rows)];
  return model.probabilities(rows).flatMap((shares) => model.classes.map((label) => shares[label]));
}
