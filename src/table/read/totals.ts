import { counted, quote } from "../../common/index.ts";
import { type Cells, EMPTY, isText, NUMBER } from "../cells/cells.ts";
import { type DecimalMark, readNumber } from "../cells/numbers.ts";
import { tidyText } from "../labels.ts";

export const FOOTER_NOTE = "Left out the lines of text below the table.";

const SUMMARY =
  /(?:(?:grand |overall )?total(?:s|e)?|sum(?:me)?|average|mean|median|min|max|count|gesamt|totaal|合計|合计|итого) ?:?/iy;
const MOST_SUMMARY_ROWS = 8;
/** The cells that a total adds up were often rounded for show. */
const TOLERANCE = 0.005;

/** The rows that start with "Total" or the like, whether or not that column is read. */
export class Totals {
  readonly #labels = new Map<number, string>();

  /** Takes note of the first cell of a row that has anything in it. */
  see(row: number, text: string, start = 0, end = text.length): void {
    SUMMARY.lastIndex = start;
    if (this.#labels.size > MOST_SUMMARY_ROWS || !SUMMARY.test(text) || SUMMARY.lastIndex !== end) return;
    this.#labels.set(row, text.slice(start, end));
  }

  /** The count of rows without those, if they come last and either sum up a column or hold nothing else. */
  rowsAbove(columns: readonly Cells[], rowCount: number, notes: string[]): number {
    const labels = [...this.#labels].filter(([row]) => row < rowCount).map(([, label]) => label);
    const first = rowCount - labels.length;
    if (labels.length > MOST_SUMMARY_ROWS || first < 2 || !labels.every((_, index) => this.#labels.has(first + index)))
      return rowCount;
    const isBare = (cells: Cells): boolean =>
      labels.every((label, index) => cells.forms[first + index] === EMPTY || cells.textAt(first + index) === label);
    const isSummed = (cells: Cells): boolean =>
      holdsSummary(cells, labels, first, ".") || holdsSummary(cells, labels, first, ",");
    if (labels.length === 0 || !((columns.length > 1 && columns.every(isBare)) || columns.some(isSummed)))
      return rowCount;
    notes.push(
      `Left out ${counted(labels.length, "row")} at the end, ${labels.map(quote).join(" and ")}, as a summary of the others.`,
    );
    return first;
  }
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
