import { counted, quote } from "../../common/index.ts";
import { matrixColumn, solveUpper } from "../../math/index.ts";
import { centredLength, type Decomposition } from "./decomposition.ts";

/** A term that has no coefficient, because the earlier terms that it `duplicates` determine it. None means constant. */
export interface Alias {
  readonly term: string;
  readonly duplicates: readonly string[];
}

const LEAST_PART = 1e-6;
const MOST_NAMED = 5;

export function findAliases({ factor, kept, qr }: Decomposition, names: readonly string[]): Alias[] {
  const aliases: Alias[] = [];
  for (let place = kept.length; place < qr.order.length; place++) {
    const coordinate = qr.order[place];
    if (coordinate === 0 || coordinate > names.length) continue;
    const parts = solveUpper(qr.r, matrixColumn(qr.r, place).subarray(0, kept.length));
    const least = LEAST_PART * centredLength(factor, coordinate);
    const involved =
      least > 0 ? kept.filter((other, k) => Math.abs(parts[k]) * centredLength(factor, other) > least) : [];
    aliases.push({ term: names[coordinate - 1], duplicates: Array.from(involved, (other) => names[other - 1]) });
  }
  return aliases;
}

/** `"a", "b" and "c"`, cut short when there are many. */
export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMED).map(quote);
  if (names.length > MOST_NAMED) shown.push(counted(names.length - MOST_NAMED, "other"));
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
}

function describeAlias({ term, duplicates }: Alias): string {
  const cause = ["is constant", `duplicates ${listNames(duplicates)}`, `is a combination of ${listNames(duplicates)}`];
  return `${quote(term)} ${cause[Math.min(duplicates.length, 2)]}, so it is aliased and has no coefficient.`;
}

export function aliasNotes(aliases: readonly Alias[]): string[] {
  const others = aliases.slice(MOST_NAMED).map(({ term }) => term);
  const notes = aliases.slice(0, MOST_NAMED).map(describeAlias);
  return others.length > 0 ? [...notes, `Also aliased: ${listNames(others)}.`] : notes;
}
