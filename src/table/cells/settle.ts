import { quote } from "../../common/index.ts";
import type { Column } from "../column.ts";
import { NESTED } from "./cells.ts";
import { chooseMark, commonMark, type MarkEvidence, markEvidence } from "./decimal.ts";
import { booleanColumn, dateColumn, numberColumn } from "./fill.ts";
import { inferType } from "./infer.ts";
import { levelColumn } from "./levels.ts";
import type { RawColumn, Rules } from "./rules.ts";
import { dropMissing, type Survey, surveyCells } from "./survey.ts";

/** Numbers are settled last, since one column's decimal mark may be shown by another. */
interface PendingNumbers {
  readonly type: "pending";
  readonly survey: Survey;
  readonly evidence: MarkEvidence;
}

function missingSpellings({ written }: RawColumn, { options }: Rules): string[] {
  return [...(options.missing ?? []), ...(written?.missing ?? [])];
}

/** Adds how the column was written, where that departs from the plain way. */
function withWriting(settled: Column, column: RawColumn, rules: Rules): Column {
  const { unit, decimal, dateOrder } = column.learned;
  const missing = missingSpellings(column, rules);
  const written = {
    ...(unit && { unit }),
    ...(decimal === "," && { decimal }),
    ...(dateOrder && { dateOrder }),
    ...(missing.length > 0 && { missing }),
  };
  return Object.keys(written).length > 0 ? { ...settled, written } : settled;
}

function beginColumn(column: RawColumn, rules: Rules): Column | PendingNumbers | undefined {
  dropMissing(column.cells, missingSpellings(column, rules));
  if (column.type === "category") return levelColumn(column, rules);
  const survey = surveyCells(column.cells);
  if (column.type === undefined && survey.rowsByForm[NESTED] > 0) {
    rules.notes.push(`Column ${quote(column.name)} is left out, because it holds objects or lists.`);
    return undefined;
  }
  const type = column.type ?? inferType(column, survey, rules);
  if (type === "category") return levelColumn(column, rules);
  if (type === "boolean") return booleanColumn(column, rules);
  if (type === "date") return dateColumn(column, survey, rules);
  return { type: "pending", survey, evidence: markEvidence(column.cells, survey) };
}

/** Turns cells as they were found into typed columns, using them up. A column of objects or lists gives undefined. */
export function settleColumns(columns: readonly RawColumn[], rules: Rules): (Column | undefined)[] {
  const begun = columns.map((column) => beginColumn(column, rules));
  const fileMark = commonMark(begun.flatMap((column) => (column?.type === "pending" ? column.evidence : [])));
  return begun.map((pending, index) => {
    const column = columns[index];
    if (pending?.type !== "pending") return pending && withWriting(pending, column, rules);
    const mark = chooseMark(column, pending.evidence, fileMark, rules);
    return withWriting(numberColumn(column, pending.survey, rules, mark), column, rules);
  });
}
