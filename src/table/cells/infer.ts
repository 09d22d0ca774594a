import { quote } from "../../common/index.ts";
import type { ColumnType } from "../column.ts";
import { BOOLEAN, type Cells, DATE, NUMBER, POINT } from "./cells.ts";
import { isKnownUnit, roughValue, type WrittenNumber } from "./numbers.ts";
import { type RawColumn, type Rules, typeSetting } from "./rules.ts";
import { type Reading, rowsOfForms, type Survey } from "./survey.ts";

type Tally = Record<Reading["kind"], number>;

/** So many distinct words, in a tenth of the rows or more, make a column of codes such as ticket numbers. */
const MANY_WORDS = 20;

export function writtenNumbers({ readings }: Survey): WrittenNumber[] {
  return readings.flatMap((reading) => (reading.kind === "number" ? reading.number : []));
}

/** "12 days" is a number where all are days, but "1 Main" beside "2 Oak" is text. */
function kindsOfTexts(survey: Survey): Reading["kind"][] {
  const isUniform =
    new Set(writtenNumbers(survey).map(({ unit }) => unit)).size <= 1 && rowsOfForms(survey, NUMBER) === 0;
  return survey.readings.map((reading) =>
    reading.kind === "number" && !isUniform && !isKnownUnit(reading.number.unit) ? "word" : reading.kind,
  );
}

function countRows(survey: Survey, kinds: readonly Reading["kind"][]): Tally {
  const { rowsByForm, rowsByText } = survey;
  const rows = {
    missing: 0,
    word: 0,
    boolean: rowsByForm[BOOLEAN],
    date: rowsByForm[DATE],
    number: rowsOfForms(survey, NUMBER),
  };

  for (const [code, kind] of kinds.entries()) rows[kind] += rowsByText[code];
  return rows;
}

/** The count of distinct numbers or dates that are not held as text, up to `most`. */
function countDistinct({ forms, values }: Cells, type: "number" | "date", most: number): number {
  const seen = new Set<number>();
  for (let row = 0; row < forms.length && seen.size < most; row++) {
    if (type === "date" ? forms[row] === DATE : forms[row] >= NUMBER) seen.add(values[row]);
  }
  return seen.size;
}

function hasFractions({ forms, values }: Cells, survey: Survey): boolean {
  return (
    rowsOfForms(survey, POINT) > 0 ||
    writtenNumbers(survey).some((number) => roughValue(number) % 1 !== 0) ||
    forms.some((form, row) => form === NUMBER && values[row] % 1 !== 0)
  );
}

/** Whether a mixed column is labels, some of them digits, rather than values with mistakes among them. */
function isMostlyLabels(
  cells: Cells,
  survey: Survey,
  kinds: readonly Reading["kind"][],
  type: "number" | "date",
  rows: Tally,
): boolean {
  const strayRows = rows.word + rows.boolean + rows.number + rows.date - rows[type];
  const strays = Math.max(1, kinds.filter((kind) => kind !== type && kind !== "missing").length);
  const values = kinds.filter((kind) => kind === type).length + countDistinct(cells, type, strays + 1);
  if (values <= strays) return strayRows > 1 && strayRows * 4 > rows[type];
  return type === "number" && strays >= MANY_WORDS && strayRows * 9 >= rows.number && !hasFractions(cells, survey);
}

/** Whether a column in which every cell could be a number is text even so. */
function isDigitsAsText({ name, cells }: RawColumn, survey: Survey, { style, notes }: Rules): boolean {
  if (survey.words.length === 0) return false;
  const code = survey.readings.findIndex((reading) => reading.kind === "number" && reading.number.isCode);
  const isDeclared = style.cells === "typed" && rowsOfForms(survey, NUMBER) === 0;
  if ((code < 0 && !isDeclared) || hasFractions(cells, survey)) return false;
  const example = quote(survey.words[code < 0 ? survey.readings.findIndex(({ kind }) => kind === "number") : code]);
  const reason = code < 0 ? `it holds strings such as ${example}` : `a number would not keep the digits of ${example}`;
  notes.push(
    `Column ${quote(name)} is read as text, because ${reason}. For numbers, use ${typeSetting(name, "number")}.`,
  );
  return true;
}

/** The type that a column's cells show. Values with a few stray words keep their type, and the strays are refused later. */
export function inferType(column: RawColumn, survey: Survey, rules: Rules): ColumnType {
  const { cells } = rules.style;
  if (cells === "literal" && survey.words.some(Boolean)) return "category";
  const kinds = kindsOfTexts(survey);
  const rows = countRows(survey, kinds);
  const type = rows.date > rows.number ? "date" : "number";
  if (rows[type] === 0) {
    if (rows.word > 0) return "category";
    if (rows.boolean > 0) return cells === "typed" && survey.rowsByForm[BOOLEAN] === 0 ? "category" : "boolean";
    return cells === "typed" && survey.words.some(Boolean) ? "category" : "number";
  }
  const isMixed = rows.word + rows.boolean + rows.number + rows.date > rows[type];
  if (isMixed) return isMostlyLabels(column.cells, survey, kinds, type, rows) ? "category" : type;
  return type === "number" && isDigitsAsText(column, survey, rules) ? "category" : type;
}
