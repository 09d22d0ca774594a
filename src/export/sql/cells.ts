import { quote } from "../../common/index.ts";
import { type ColumnSchema, MILLISECONDS_PER_DAY } from "../../table/index.ts";
import { missingWords } from "../logic/inputs.ts";
import { INDENT } from "../writing.ts";
import type { Dialect } from "./dialects.ts";
import { textLiteral } from "./literals.ts";

const TRUTHS = [
  ["false", "f", "no", "0", "0.0"],
  ["true", "t", "yes", "1", "1.0"],
];

function asText(cell: string): string {
  return `trim(CAST(${cell} AS TEXT))`;
}

function isAmong(text: string, words: readonly string[], dialect: Dialect): string {
  return dialect.among(text, words.map((word) => textLiteral(word, dialect)).join(", "), words.length);
}

/** A cell that none of the branches reads must spell a missing value. Anything else ends the query. */
function readOrFail(cell: string, column: ColumnSchema, branches: string[], dialect: Dialect, indent: string): string {
  const message = textLiteral(`Column ${quote(column.name)} must be a ${column.type}, not `, dialect);
  const lines = [
    ...branches,
    `WHEN ${cell} IS NULL OR ${isAmong(asText(cell), missingWords(column), dialect)} THEN NULL`,
    `WHEN ${dialect.fail(`${message} || ${asText(cell)}`)} THEN NULL`,
  ];
  return `CASE\n${lines.map((line) => `${indent}${INDENT}${line}\n`).join("")}${indent}END`;
}

/** A cell of the user's table as text or as a double, whatever its column's SQL type. */
export function readCell(
  cell: string,
  column: ColumnSchema,
  dropsInfinity: boolean,
  dialect: Dialect,
  indent: string,
): string {
  const { double, cast, infinity, milliseconds, isLooselyTyped } = dialect;
  const checked = (...branches: string[]): string => readOrFail(cell, column, branches, dialect, indent);
  switch (column.type) {
    case "category":
      return asText(cell);
    case "boolean":
      return checked(
        ...TRUTHS.map(
          (words, value) =>
            `WHEN ${isAmong(`lower(${asText(cell)})`, words, dialect)} THEN ${dialect.number(value)}${cast}`,
        ),
      );
    case "date": {
      const days = `${milliseconds(cell)} / ${MILLISECONDS_PER_DAY}`;
      return isLooselyTyped
        ? checked(`WHEN typeof(${cell}) = 'text' AND date(${cell}) IS NOT NULL THEN ${days}`)
        : days;
    }
    case "number": {
      const number = `CAST(${cell} AS ${double})`;
      const usable = `CASE WHEN abs(${number}) ${dropsInfinity ? "<" : "<="} ${infinity} THEN ${number} END`;
      return isLooselyTyped ? checked(`WHEN CAST(${cell} AS NUMERIC) = ${cell} THEN ${usable}`) : usable;
    }
  }
}
