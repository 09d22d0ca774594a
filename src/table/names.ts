import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import type { ColumnSchema } from "./column.ts";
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

/** The name that differs from `wanted` only in case, space or Unicode form, and is no other column of the schema. */
export function looseMatch(
  wanted: string,
  names: readonly string[],
  schema: readonly ColumnSchema[],
): string | undefined {
  const key = looseName(wanted);
  const matches = names.filter((name) => looseName(name) === key && !schema.some((column) => column.name === name));
  if (matches.length <= 1) return matches[0];
  const choices = matches.map(quote).join(" or ");
  throw new FoldwiseError(
    "ambiguous-data",
    `The column ${quote(wanted)} could be ${choices}. Rename the one you mean.`,
  );
}

/** The position in `names` of each column of the schema. */
export function matchColumns(names: readonly string[], schema: readonly ColumnSchema[], place?: string): number[] {
  const positions = new Map(names.map((name, index) => [name, index]));
  return schema.map(({ name }) => {
    const position = positions.get(name) ?? positions.get(looseMatch(name, names, schema) ?? name);
    if (position === undefined) throw unknownColumn(name, names, place);
    return position;
  });
}

/** Whether the reader made this name up, for a column that had none. */
export function isUnnamed(name: string): boolean {
  return /^column\d+$/.test(name);
}
