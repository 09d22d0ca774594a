import { counted, quote } from "../../common/index.ts";
import { type Cells, isText, NUMBER } from "../cells/cells.ts";
import { type DecimalMark, readNumber } from "../cells/numbers.ts";
import type { Rules } from "../cells/rules.ts";
import { tidyText } from "../labels.ts";

export const FOOTER_NOTE = "Left out the lines of text below the table.";

const SUMMARY =
  /^(?:(?:grand |overall )?totals?|sum|average|mean|median|min|max|count|summe|gesamt|totale|totaal|合計|合计|итого)\s?:?$/i;
const MOST_SUMMARY_ROWS = 8;
/** The cells that a total adds up were often rounded for show. */
const TOLERANCE = 0.005;

function isSummaryLabel({ forms, values, texts }: Cells, row: number): boolean {
  return isText(forms[row]) && SUMMARY.test(tidyText(texts[values[row]]));
}

/** Whether a row from `first` on holds the sum or the mean of those above, as its label says. */
function holdsSummary(
  { forms, values, texts }: Cells,
  labels: readonly string[],
  first: number,
  mark: DecimalMark,
): boolean {
  const byText = texts.map((text) => readNumber(tidyText(text))?.[mark] ?? NaN);
  const valueAt = (row: number): number =>
    isText(forms[row]) ? byText[values[row]] : forms[row] >= NUMBER ? values[row] : NaN;
  let [sum, count] = [0, 0];
  for (let row = 0; row < first; row++) if (!Number.isNaN(valueAt(row))) [sum, count] = [sum + valueAt(row), count + 1];
  return labels.some((label, index) => {
    const expected = /average|mean/i.test(label) ? sum / count : sum;
    return sum !== 0 && Math.abs(expected - valueAt(first + index)) <= TOLERANCE * Math.abs(expected);
  });
}

/** The count of rows without the last ones that are labelled "Total" or the like, and do sum up a column above them. */
export function rowsAboveTotal(columns: readonly Cells[], rowCount: number, { notes }: Rules): number {
  const labelled = rowCount < 3 ? undefined : columns.find((cells) => isSummaryLabel(cells, rowCount - 1));
  if (labelled === undefined) return rowCount;
  let first = 0;
  while (!isSummaryLabel(labelled, first)) first++;
  if (first < 2 || rowCount - first > MOST_SUMMARY_ROWS) return rowCount;
  const rows = Array.from({ length: rowCount - first }, (_, index) => first + index);
  const labels = rows.map((row) => labelled.textAt(row));
  const isSummed = (cells: Cells): boolean =>
    holdsSummary(cells, labels, first, ".") || holdsSummary(cells, labels, first, ",");
  if (!rows.every((row) => isSummaryLabel(labelled, row)) || !columns.some(isSummed)) return rowCount;
  notes.push(
    `Left out ${counted(rows.length, "row")} at the end, ${labels.map(quote).join(" and ")}, as a summary of the others.`,
  );
  return first;
}
