import * as v from "valibot";
import { checkOptions, counted, FoldwiseError, quote } from "../common/index.ts";
import type { Label } from "../table/index.ts";
import { codeLabels, type Labels, listClasses, positivePosition } from "./labels.ts";
import { type OneClass, oneClass } from "./ranking.ts";
import { type Scored, scorableRows, takeScored } from "./scored.ts";

/** A result that carries its predictions, as those of `evaluate` and `crossValidate` do. */
export interface HasScored {
  readonly scored: Scored;
}

/** Predictions beside the truth, one of each for every row. Rows where either is missing are left out. */
export interface PredictedValues {
  readonly actual: Labels;
  readonly predicted: Labels;
  /** Default: the last of two classes. */
  readonly positive?: Label;
  readonly weights?: ArrayLike<number | null>;
}

/** True classes beside scores, such as probabilities, that are high for the positive class. */
export interface ClassScores extends Omit<PredictedValues, "predicted"> {
  readonly scores: ArrayLike<number | null>;
}

export function labelOption(): v.GenericSchema<unknown, Label> {
  return v.union([v.string(), v.number(), v.boolean()], "a class: text, a number or a boolean");
}

function listOption<List>(): v.GenericSchema<unknown, List> {
  return v.custom<List>((value) => Array.isArray(value) || ArrayBuffer.isView(value), "an array");
}

function checkLists<Given extends Omit<PredictedValues, "predicted">>(
  owner: string,
  given: Given,
  second: keyof Given & string,
): void {
  const schemas = { actual: listOption(), [second]: listOption(), positive: labelOption(), weights: listOption() };
  const lists = checkOptions<Record<string, unknown>>(owner, schemas, given, ["actual", second]);
  for (const name of [second, "weights"]) {
    const length = (lists[name] as Labels | undefined)?.length ?? given.actual.length;
    if (length === given.actual.length) continue;
    const lengths = `"actual" has ${counted(given.actual.length, "value")} and "${name}" has ${length}`;
    throw new FoldwiseError("bad-data", `${owner} needs one value for each row, but ${lengths}.`);
  }
}

function numbersOf(name: string, list: Labels, least = -Infinity): Float64Array {
  return new Float64Array(list.length).map((_, row) => {
    const value = list[row] ?? NaN;
    if (typeof value === "number" && !(value < least) && Math.abs(value) !== Infinity) return value;
    const expected = `finite numbers${least === 0 ? " of at least 0" : ""}`;
    throw new FoldwiseError("bad-data", `"${name}" must hold ${expected}, and has ${quote(value)} at index ${row}.`);
  });
}

/** The rows that count, of which there must be one. */
function countable(owner: string, scored: Scored, weights: Labels | undefined): Scored {
  const weighted = { ...scored, weights: weights && numbersOf("weights", weights, 0) };
  const rows = scorableRows(weighted);
  if (rows.length > 0) return rows.length === scored.actual.length ? weighted : takeScored(weighted, rows);
  throw new FoldwiseError("too-little-data", `${owner} has no row with both an actual value and a prediction.`);
}

export function hasScored(source: unknown): source is HasScored {
  return typeof source === "object" && source !== null && "scored" in source;
}

/** The predictions of a result, with another positive class if one is given. */
export function classesOfResult(owner: string, { scored }: HasScored, positive: Label | undefined): Scored {
  if (scored.task === "regression") {
    const advice = 'If the response holds classes, fit with { task: "classification" }.';
    throw new FoldwiseError("unsupported", `${owner} is for classes, and this is a regression. ${advice}`);
  }
  const chosen = positive === undefined ? scored.positive : positivePosition(scored.classes, positive);
  return countable(owner, { ...scored, positive: chosen }, scored.weights);
}

/** The user's lists as a `Scored`. */
export function scoredOf(owner: string, given: PredictedValues, task: Scored["task"]): Scored {
  checkLists(owner, given, "predicted");
  if (task === "regression") {
    const [actual, predicted] = [numbersOf("actual", given.actual), numbersOf("predicted", given.predicted)];
    return countable(owner, { task, actual, predicted, classes: [], positive: -1 }, given.weights);
  }
  const { classes, positions } = codeLabels([given.actual, given.predicted]);
  const [actual, predicted] = positions;
  const positive = positivePosition(classes, given.positive);
  const scored = countable(owner, { task, actual, predicted, classes, positive }, given.weights);
  checkComparable(scored);
  return scored;
}

/** Catches probabilities given as predictions, and classes spelt in two ways such as 0/1 and no/yes. */
function checkComparable({ actual, predicted, classes }: Scored): void {
  const occurs = new Set(actual);
  const foreign = classes.filter((_, position) => !occurs.has(position));
  const isFraction = (label: Label): boolean => typeof label === "number" && !Number.isInteger(label);
  const known = classes.filter((_, position) => occurs.has(position));
  const isDisjoint = classes.length > 2 && !predicted.some((position) => occurs.has(position));
  if (!(foreign.some(isFraction) && !known.some(isFraction)) && !(isDisjoint && known.length > 1)) return;
  throw new FoldwiseError(
    "bad-data",
    `"actual" has the classes ${listClasses(known)}, but "predicted" has ${listClasses(foreign)}. Give predicted classes, spelt as the actual ones are.`,
  );
}

/** The positive class against the rest, from a result or from the user's lists. */
export function oneClassOf(
  owner: string,
  source: HasScored | ClassScores,
  positive: Label | undefined,
): OneClass & { readonly positive: Label } {
  const scored = hasScored(source) ? classesOfResult(owner, source, positive) : scoresOf(owner, source, positive);
  const { actual, classes, weights } = scored;
  if (actual.every((position) => position === actual[0])) {
    const only = quote(classes[actual[0]]);
    throw new FoldwiseError("too-little-data", `${owner} needs rows of two classes, and all are ${only}.`);
  }
  if (scored.positive < 0) {
    const advice = `Name one of ${listClasses(classes)} as "positive".`;
    throw new FoldwiseError("bad-option", `${owner} sets one class against the rest. ${advice}`);
  }
  const label = classes[scored.positive];
  if (!actual.includes(scored.positive)) {
    throw new FoldwiseError("too-little-data", `${owner} needs rows of the positive class ${quote(label)}.`);
  }
  if (hasScored(source)) return { ...oneClass(scored, scored.positive), positive: label };
  const isPositive = new Uint8Array(actual.length).map((_, row) => Number(actual[row] === scored.positive));
  return { isPositive, scores: scored.predicted, weights, positive: label };
}

/** Holds the scores in place of the predictions. */
function scoresOf(owner: string, given: ClassScores, chosen: Label | undefined): Scored {
  checkLists(owner, given, "scores");
  const { classes, positions } = codeLabels([given.actual]);
  const positive = positivePosition(classes, chosen ?? given.positive);
  const predicted = numbersOf("scores", given.scores);
  return countable(
    owner,
    { task: "classification", actual: positions[0], predicted, classes, positive },
    given.weights,
  );
}

export function checkProbabilities(owner: string, scores: Float64Array): void {
  // Probabilities that were summed may pass 1 by a rounding error.
  const stray = scores.find((score) => score < 0 || score > 1 + 1e-9);
  if (stray === undefined) return;
  throw new FoldwiseError("bad-data", `${owner} needs probabilities from 0 to 1, and one score is ${stray}.`);
}
