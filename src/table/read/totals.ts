import { counted, quote } from "../../common/index.ts";
import { type Cells, EMPTY, isText, NUMBER } from "../cells/cells.ts";
import { type DecimalMark, readNumber } from "../cells/numbers.ts";
import { tidyText } from "../labels.ts";

export const FOOTER_NOTE = "Left out the lines of text below the table.";

const SUMMARY =
  /(?:(?:grand |overall )?total(?:s|e)?|sum(?:me)?|average|mean|median|min|max|count|gesamt|totaal|合計|合计|итого) ?:?/iy;
const MEAN = /average|mean/i;
const MOST_SUMMARY_ROWS = 8;
/** The cells that a total adds up were often rounded for show. */
const TOLERANCE = 0.005;

/** The rows labelled "Total" or the like, whether or not that column is read. */
export class Totals {
  readonly #labels = new Map<number, string>();

  /** Takes note of a row's first text. */
  see(row: number, text: string, start = 0, end = text.length): void {
    SUMMARY.lastIndex = start;
    if (this.#labels.size > MOST_SUMMARY_ROWS || !SUMMARY.test(text) || SUMMARY.lastIndex !== end) return;
    this.#labels.set(row, text.slice(start, end));
  }

  /** The count of rows without those at the end that sum up the others. */
  rowsAbove(columns: readonly Cells[], rowCount: number, notes: string[]): number {
    const labels = [...this.#labels].filter(([row]) => row < rowCount).map(([, label]) => label);
    if (labels.length === 0) {
      if (!endsInBareSums(columns, rowCount - 1)) return rowCount;
      notes.push("Left out the last row, which holds nothing but the sums of the others.");
      return rowCount - 1;
    }
    const first = rowCount - labels.length;
    const isAtEnd =
      labels.length <= MOST_SUMMARY_ROWS && first >= 2 && labels.every((_, index) => this.#labels.has(first + index));
    if (!isAtEnd || !isSummary(columns, labels, first)) return rowCount;
    notes.push(
      `Left out ${counted(labels.length, "row")} at the end, ${labels.map(quote).join(" and ")}, as a summary of the others.`,
    );
    return first;
  }
}

/** One column's sum is proof. "Average" may be a rating, and many a value is near its mean, so there all must agree. */
function isSummary(columns: readonly Cells[], labels: readonly string[], first: number): boolean {
  const isBare = (cells: Cells): boolean =>
    labels.every((label, index) => cells.forms[first + index] === EMPTY || cells.textAt(first + index) === label);
  const isSummed = (cells: Cells): boolean =>
    holdsSummary(cells, labels, first, ".") || holdsSummary(cells, labels, first, ",");
  const filled = columns.filter((cells) => !isBare(cells));
  if (filled.length === 0) return columns.length > 1;
  return labels.some((label) => MEAN.test(label)) ? filled.every(isSummed) : filled.some(isSummed);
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
  for (let row = 0; row < first; row++) {
    if (Number.isNaN(valueAt(row))) continue;
    sum += valueAt(row);
    count++;
  }
  return labels.some((label, index) => {
    const expected = MEAN.test(label) ? sum / count : sum;
    return sum !== 0 && Math.abs(expected - valueAt(first + index)) <= TOLERANCE * Math.abs(expected);
  });
}

/** A row with no label is a total only on strong evidence: exact sums of several numbers, and nothing else. */
function endsInBareSums(columns: readonly Cells[], last: number): boolean {
  const isSum = ({ forms, values }: Cells): boolean => {
    let [sum, terms] = [0, 0];
    for (let row = 0; row < last; row++) {
      if (forms[row] < NUMBER || values[row] === 0) continue;
      sum += values[row];
      terms++;
    }
    return terms > 3 && sum !== 0 && Math.abs(sum - values[last]) <= 1e-9 * Math.abs(sum);
  };
  const filled = columns.filter(({ forms }) => forms[last] !== EMPTY);
  return (
    columns.length > 1 && filled.length > 0 && filled.every((cells) => cells.forms[last] >= NUMBER && isSum(cells))
  );
}
