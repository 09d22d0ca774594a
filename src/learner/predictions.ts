import { counted, FoldwiseError, quote } from "../common/index.ts";
import type { Label } from "../table/index.ts";
import type { Output, Target } from "./family.ts";
import { chosenClasses } from "./output.ts";

/** A level that the training rows did not have, and how many of the rows to predict have it. */
export interface UnseenLevel {
  readonly column: string;
  readonly level: Label;
  readonly count: number;
}

/** One value for each row, `null` where the model has none. `unseen` lists the levels that were new to the model. */
export type Predicted<Value> = (Value | null)[] & { readonly unseen: readonly UnseenLevel[] };

const MOST_LEVELS_NAMED = 5;

export function describeUnseen(unseen: readonly UnseenLevel[]): string {
  const named = unseen
    .slice(0, MOST_LEVELS_NAMED)
    .map(({ column, level, count }) => `${quote(level)} in ${quote(column)} (${counted(count, "row")})`);
  const more = unseen.length > named.length ? `, and ${unseen.length - named.length} more` : "";
  return `The model has not seen the ${unseen.length === 1 ? "level" : "levels"} ${named.join(", ")}${more}.`;
}

export function refuseUnseen(unseen: readonly UnseenLevel[]): void {
  if (unseen.length === 0) return;
  throw new FoldwiseError("unseen-level", `${describeUnseen(unseen)} Correct the data, or leave out unseen: "error".`);
}

export function withUnseen<Value>(values: (Value | null)[], unseen: readonly UnseenLevel[]): Predicted<Value> {
  return Object.defineProperty(values, "unseen", { value: unseen }) as Predicted<Value>;
}

/** Numbers, or labels as they went in. */
export function toLabels(output: Output, { task, classes }: Target): (Label | null)[] {
  const values = task === "regression" ? output.values : chosenClasses(output, classes.length);
  const labels: (Label | null)[] = new Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (task === "regression") labels[row] = Number.isNaN(value) ? null : value;
    else labels[row] = value < 0 ? null : classes[value];
  }
  return labels;
}

export function toProbabilities({ values }: Output, { classes }: Target): (Record<string, number> | null)[] {
  const keys = classes.map(String);
  // A copy of this owns every key, so that assigning to one named `__proto__` is harmless.
  const template: Record<string, number> = Object.fromEntries(keys.map((key) => [key, Number.NaN]));
  return Array.from({ length: values.length / keys.length }, (_unused, row) => {
    if (Number.isNaN(values[row * keys.length])) return null;
    const shares = { ...template };
    for (let index = 0; index < keys.length; index++) shares[keys[index]] = values[row * keys.length + index];
    return shares;
  });
}
