import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { tidyText } from "./labels.ts";

const LISTED_NAMES = 8;

export function unknownColumn(name: string, known: readonly string[], place = "the table", advice = ""): FoldwiseError {
  const list = known.slice(0, LISTED_NAMES).map(quote).join(", ") + (known.length > LISTED_NAMES ? ", …" : "");
  const hint = didYouMean(name, known) || ` The columns are ${list || "none"}.${advice}`;
  return new FoldwiseError("unknown-column", `No column ${quote(name)} in ${place}.${hint}`);
}

export function looseName(name: string): string {
  return tidyText(name).toLowerCase();
}

function ambiguousColumn(name: string, choices: readonly string[]): FoldwiseError {
  return new FoldwiseError(
    "ambiguous-data",
    `The column ${quote(name)} could be ${choices.map(quote).join(" or ")}. Match the letter case.`,
  );
}

/** Finds the one of `names` that differs from a name only in case, space or Unicode form, and is not itself `wanted`. */
export function looseMatcher(
  names: readonly string[],
  wanted: ReadonlySet<string>,
): (name: string) => string | undefined {
  const byKey = new Map<string, string[]>();
  for (const name of names)
    if (!wanted.has(name)) byKey.set(looseName(name), [...(byKey.get(looseName(name)) ?? []).slice(0, 2), name]);
  return (name) => {
    const matches = byKey.get(looseName(name)) ?? [];
    if (matches.length > 1) throw ambiguousColumn(name, matches);
    return matches[0];
  };
}

/** The position in `names` of each wanted column. */
export function matchColumns(
  names: readonly string[],
  wanted: readonly string[],
  place?: string,
  advice = "",
): number[] {
  if (wanted.length === 0) return [];
  const positions = new Map(names.map((name, index) => [name, index]));
  const claims = new Map<number, string>();
  let match: ((name: string) => string | undefined) | undefined;
  return wanted.map((name) => {
    if (!positions.has(name)) match ??= looseMatcher(names, new Set(wanted));
    const position = positions.get(name) ?? positions.get(match?.(name) ?? name);
    if (position === undefined) throw unknownColumn(name, names, place, advice);
    const claim = claims.get(position) ?? name;
    if (claim !== name) throw ambiguousColumn(names[position], [claim, name]);
    claims.set(position, name);
    return position;
  });
}

/** Tidy, distinct names: `column3` for an empty third one, and `price_2` for a second `price`. */
export function distinctNames(found: readonly string[], notes: string[]): string[] {
  const tidy = found.map((name) => tidyText(name).replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? " " : space)));
  const taken = new Set(tidy);
  const copies = new Map<string, number>();
  return tidy.map((name, position) => {
    if (name !== "" && !copies.has(name)) {
      copies.set(name, 1);
      return name;
    }
    let copy = copies.get(name) ?? 1;
    const isSecond = copy === 1;
    let made = name === "" ? `column${position + 1}` : name;
    while (taken.has(made)) made = name === "" ? made.replace("column", "column0") : `${name}_${++copy}`;
    taken.add(made);
    copies.set(name, copy);
    if (name !== "" && isSecond)
      notes.push(`More than one column is named ${quote(name)}. The second is now ${quote(made)}.`);
    return made;
  });
}

/** Whether this name was made up, here or by pandas, for a column that had none. */
export function isUnnamed(name: string): boolean {
  return /^(?:column\d+|Unnamed: \d+|__index_level_\d+__)$/.test(name);
}
