import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { tidyText } from "./labels.ts";

export function unknownColumn(name: string, known: Iterable<string>, place = "the table", advice = ""): FoldwiseError {
  return new FoldwiseError(
    "unknown-column",
    `No column ${quote(name)} in ${place}.${didYouMean(name, known) || advice}`,
  );
}

function looseName(name: string): string {
  return tidyText(name).toLowerCase();
}

/** The one of `names` that differs from `name` only in case, space or Unicode form, and is not itself `wanted`. */
export function looseMatch(name: string, names: readonly string[], wanted: readonly string[]): string | undefined {
  const key = looseName(name);
  const matches = names.filter((known) => looseName(known) === key && !wanted.includes(known));
  if (matches.length <= 1) return matches[0];
  const choices = matches.map(quote).join(" or ");
  throw new FoldwiseError("ambiguous-data", `The column ${quote(name)} could be ${choices}. Rename the one you mean.`);
}

/** The position in `names` of each wanted column. */
export function matchColumns(names: readonly string[], wanted: readonly string[], place?: string): number[] {
  if (wanted.length === 0) return [];
  const positions = new Map(names.map((name, index) => [name, index]));
  const matches = wanted.map((name) => {
    const position = positions.get(name) ?? positions.get(looseMatch(name, names, wanted) ?? name);
    if (position === undefined) throw unknownColumn(name, names, place);
    return position;
  });
  const shared =
    new Set(matches).size < new Set(wanted).size
      ? matches.find((match, index) => matches.indexOf(match) < index)
      : undefined;
  if (shared === undefined) return matches;
  const choices = wanted
    .filter((_, index) => matches[index] === shared)
    .map(quote)
    .join(" or ");
  throw new FoldwiseError(
    "ambiguous-data",
    `The column ${quote(names[shared])} could be ${choices}. Give each its own.`,
  );
}

/** Tidy, distinct names: `column3` for an empty third one, and `price_2` for a second `price`. */
export function distinctNames(found: readonly string[], notes: string[]): string[] {
  const tidy = found.map((name) => tidyText(name).replace(/\s*[\r\n]\s*/g, " "));
  const taken = new Set(tidy);
  const copies = new Map<string, number>();
  return tidy.map((name, position) => {
    if (name !== "" && !copies.has(name)) {
      copies.set(name, 1);
      return name;
    }
    let copy = copies.get(name) ?? 1;
    let made = name === "" ? `column${position + 1}` : name;
    while (taken.has(made)) made = name === "" ? made.replace("column", "column0") : `${name}_${++copy}`;
    taken.add(made);
    copies.set(name, copy);
    if (name !== "" && copy === 2)
      notes.push(`More than one column is named ${quote(name)}. The second is now ${quote(made)}.`);
    return made;
  });
}

/** Whether this name was made up, here or by pandas, for a column that had none. */
export function isUnnamed(name: string): boolean {
  return /^(?:column\d+|Unnamed: \d+|__index_level_\d+__)$/.test(name);
}
