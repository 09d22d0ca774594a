import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { compareLevels, type Label, labelKey } from "../table/index.ts";

/** Labels, of which any may be missing. */
export type Labels = ArrayLike<unknown>;

/** What the spellings of one class share: 1 and "1", or "Yes" and "yes". */
function classKey(label: Label): string {
  return labelKey(String(label).trim());
}

function isMissing(label: unknown): boolean {
  return label === null || label === undefined || label === "" || Number.isNaN(label);
}

function compareLabels(left: Label, right: Label): number {
  const isText = typeof left === "string" || typeof right === "string";
  return isText ? compareLevels(String(left), String(right)) : Number(left) - Number(right);
}

function checkedLabel(label: unknown): Label {
  if (typeof label === "string" || typeof label === "number" || typeof label === "boolean") return label;
  throw new FoldwiseError("bad-data", `A class must be text, a number or a boolean, not ${quote(label)}.`);
}

/** The sorted classes of some lists of labels, and each label's position among them, with NaN for missing. */
export function codeLabels(lists: readonly Labels[]): { classes: Label[]; positions: Float64Array[] } {
  const distinct = new Set<unknown>();
  for (const list of lists) for (let row = 0; row < list.length; row++) distinct.add(list[row]);
  const labels = [...distinct].filter((label) => !isMissing(label)).map(checkedLabel);
  // Reversed, so that the first spelling of each class is the one that stays.
  const classes = [...new Map(labels.toReversed().map((label) => [classKey(label), label])).values()];
  classes.sort(compareLabels);
  const ofKey = new Map(classes.map((label, position) => [classKey(label), position]));
  const ofLabel = new Map<unknown, number | undefined>(labels.map((label) => [label, ofKey.get(classKey(label))]));
  const positions = lists.map((list) => new Float64Array(list.length).map((_, row) => ofLabel.get(list[row]) ?? NaN));
  return { classes, positions };
}

/** The position of a class that the user named. */
export function classPosition(classes: readonly Label[], label: Label): number {
  const [position] = matchClasses(classes, [label]).positions;
  if (position < classes.length) return position;
  const hint = didYouMean(String(label), classes.map(String)) || ` They are ${listClasses(classes)}.`;
  throw new FoldwiseError("bad-option", `${quote(label)} is not among the classes.${hint}`);
}

/** The position of the positive class. By default the last of two, and none (−1) among more. */
export function positivePosition(classes: readonly Label[], positive: Label | undefined): number {
  if (positive !== undefined) return classPosition(classes, positive);
  return classes.length === 2 ? 1 : -1;
}

export function listClasses(classes: readonly Label[]): string {
  return classes.slice(0, 8).map(quote).join(", ") + (classes.length > 8 ? ", …" : "");
}

/** The position of each label among the `known` classes, to which those that match none are added. */
export function matchClasses(
  known: readonly Label[],
  labels: readonly Label[],
): { classes: Label[]; positions: number[] } {
  const classes = [...known];
  const exact = new Map(known.map((label, position) => [label, position]));
  const loose = new Map(known.map((label, position) => [classKey(label), position]));
  const positions = labels.map((label) => exact.get(label) ?? loose.get(classKey(label)) ?? classes.push(label) - 1);
  return { classes, positions };
}
