import { quote } from "../../common/index.ts";
import { type Cells, COMMA, MOST_DECIMALS, POINT } from "./cells.ts";
import type { DecimalMark, WrittenNumber } from "./numbers.ts";
import { cellError, type RawColumn, type Rules, setting } from "./rules.ts";
import { rowOfText, rowsOfForms, type Survey } from "./survey.ts";

export const FIRST_FORM = { ".": POINT, ",": COMMA };
export const OTHER_MARK = { ".": ",", ",": "." } as const;

/** The first row that only `mark` can read, and failing those the first that either can, to different values. −1 for none. */
export type MarkEvidence = Readonly<Record<DecimalMark | "either", number>>;

/** The first plain number written with `mark` that does, or does not, look like 1.234, where the mark may group digits. */
function findPlain({ forms, values }: Cells, survey: Survey, mark: DecimalMark, mayGroup: boolean): number {
  const first = FIRST_FORM[mark];
  if (rowsOfForms(survey, first, first + MOST_DECIMALS + 1) === 0) return -1;
  if (mayGroup && survey.rowsByForm[first + 3] === 0) return -1;
  for (let row = 0; row < forms.length; row++) {
    const size = Math.abs(values[row]);
    const isGrouped = forms[row] === first + 3 && size >= 1 && size < 1000;
    if ((forms[row] & ~MOST_DECIMALS) === first && isGrouped === mayGroup) return row;
  }
  return -1;
}

function findWritten(cells: Cells, { readings }: Survey, accepts: (number: WrittenNumber) => boolean): number {
  const code = readings.findIndex((reading) => reading.kind === "number" && accepts(reading.number));
  return code < 0 ? -1 : rowOfText(cells, code);
}

export function markEvidence(cells: Cells, survey: Survey): MarkEvidence {
  const earliest = (...rows: number[]): number =>
    rows.filter((row) => row >= 0).sort((left, right) => left - right)[0] ?? -1;
  const only = (mark: DecimalMark): number =>
    earliest(
      findPlain(cells, survey, mark, false),
      findWritten(cells, survey, (number) => Number.isNaN(number[OTHER_MARK[mark]])),
    );
  const [point, comma] = [only("."), only(",")];
  if (point >= 0 || comma >= 0) return { ".": point, ",": comma, either: -1 };
  const either = earliest(
    findPlain(cells, survey, ".", true),
    findPlain(cells, survey, ",", true),
    findWritten(cells, survey, (number) => Math.abs(number["."] - number[","]) > 0),
  );
  return { ".": point, ",": comma, either };
}

/** The mark that a file's columns agree on, if they show one. */
export function commonMark(evidence: readonly MarkEvidence[]): DecimalMark | undefined {
  const [hasPoint, hasComma] = [
    evidence.some((column) => column["."] >= 0),
    evidence.some((column) => column[","] >= 0),
  ];
  if (hasPoint === hasComma) return undefined;
  return hasPoint ? "." : ",";
}

/** The mark of a column whose cells all look like `cell`, by the rest of the file and the habits of its separator. */
function impliedMark(cell: string, fileMark: DecimalMark | undefined, separator?: string): DecimalMark | undefined {
  const hasPoint = cell.includes(".") && !cell.includes("€");
  if (separator === ",") return hasPoint ? "." : (fileMark ?? (cell.includes("€") ? undefined : "."));
  return fileMark ?? (separator !== ";" && (hasPoint || /^\W*[$£¥]/.test(cell)) ? "." : undefined);
}

/** A column's decimal mark. */
export function chooseMark(
  column: RawColumn,
  evidence: MarkEvidence,
  fileMark: DecimalMark | undefined,
  rules: Rules,
): DecimalMark {
  column.learned.decimal ??= rules.options.decimal;
  if (column.learned.decimal) return column.learned.decimal;
  const [point, comma] = [evidence["."], evidence[","]];
  if (point >= 0 && comma >= 0) {
    const earlier = quote(column.cells.textAt(Math.min(point, comma)).trim());
    const complaint = `has another decimal mark than ${earlier} above it. Write all of the column's numbers in one way.`;
    throw cellError("ambiguous-data", column, Math.max(point, comma), rules, complaint);
  }
  if (point >= 0 || comma >= 0) column.learned.decimal = point >= 0 ? "." : ",";
  else if (evidence.either >= 0) {
    const cell = column.cells.textAt(evidence.either).trim();
    // The training data's decimal commas hold for a comma here, and wherever semicolons suggest the same origin.
    const isLocal = cell.includes(",") || rules.style.separator === ";";
    const mark = impliedMark(cell, fileMark ?? (isLocal ? column.written?.decimal : undefined), rules.style.separator);
    if (mark === undefined) {
      const choices = `${setting("decimal", ".")} or ${setting("decimal", ",")}`;
      const complaint = `could have a decimal mark or a thousands separator. Name the decimal mark with ${choices}.`;
      throw cellError("ambiguous-data", column, evidence.either, rules, complaint);
    }
    if (!cell.includes(mark)) {
      const change = setting("decimal", OTHER_MARK[mark]);
      rules.notes.push(
        `Column ${quote(column.name)}: ${quote(cell)} is read as thousands. For decimals, use ${change}.`,
      );
    }
    column.learned.decimal = mark;
  }
  return column.learned.decimal ?? ".";
}
