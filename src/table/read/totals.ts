import { quote } from "../../common/index.ts";
import { type Cells, NUMBER } from "../cells/cells.ts";
import { type DecimalMark, readNumber } from "../cells/numbers.ts";
import type { Rules } from "../cells/rules.ts";
import { isText } from "../cells/survey.ts";
import { tidyText } from "../labels.ts";

const TOTAL = /^(?:(?:grand |overall )?totals?|sum|summe|gesamt|totale|totaal|合計|合计|итого)\s?:?$/i;
/** The cells that a total adds up were often rounded for show. */
const TOLERANCE = 0.005;

/** Whether a text such as "Total" labels the last row and no other. */
function labelsTotal({ forms, values, texts }: Cells, last: number): boolean {
  if (!isText(forms[last]) || !TOTAL.test(tidyText(texts[values[last]]))) return false;
  return forms.findIndex((form, row) => isText(form) && values[row] === values[last]) === last;
}

function endsInSum({ forms, values, texts }: Cells, last: number, mark: DecimalMark): boolean {
  const byText = texts.map((text) => readNumber(tidyText(text))?.[mark] || 0);
  const valueAt = (row: number): number =>
    isText(forms[row]) ? byText[values[row]] : forms[row] >= NUMBER ? values[row] : 0;
  let sum = 0;
  for (let row = 0; row < last; row++) sum += valueAt(row);
  return sum !== 0 && Math.abs(sum - valueAt(last)) <= TOLERANCE * Math.abs(sum);
}

/** The count of rows without a last one that is labelled as a total and adds up a column above it. */
export function rowsAboveTotal(columns: readonly Cells[], rowCount: number, { notes }: Rules): number {
  const last = rowCount - 1;
  const labelled = last < 2 ? undefined : columns.find((cells) => labelsTotal(cells, last));
  if (labelled === undefined || !columns.some((cells) => endsInSum(cells, last, ".") || endsInSum(cells, last, ",")))
    return rowCount;
  notes.push(`Left out the last row, ${quote(labelled.textAt(last))}, which adds up the others.`);

  return last;
}
