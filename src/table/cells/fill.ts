import { allocate, counted, quote } from "../../common/index.ts";
import type { NumericColumn } from "../column.ts";
import { BOOLEAN, DATE, EMPTY, FORM_COUNT, isText, MOST_DECIMALS, NUMBER, POINT } from "./cells.ts";
import { DATE_ORDERS, type DateOrder, readDate, type WrittenDate } from "./dates.ts";
import { FIRST_FORM, OTHER_MARK } from "./decimal.ts";
import { type DecimalMark, isFormatting } from "./numbers.ts";
import { cellError, type RawColumn, type Rules, setting, strayError } from "./rules.ts";
import { rowOfText, rowsOfForms, type Survey, surveyCells } from "./survey.ts";

/** Below this share of a buffer, a column is copied out of it. */
const LEAST_USED_SHARE = 0.7;

function isKeepable(values: Float64Array): boolean {
  const { buffer } = values;
  return !(buffer instanceof ArrayBuffer) && values.byteLength >= LEAST_USED_SHARE * buffer.byteLength;
}

/** The final values: each text's from `byText`, where undefined marks a stray, and the others' as they are. */
function fillValues(
  column: RawColumn,
  survey: Survey,
  rules: Rules,
  type: NumericColumn["type"],
  byText: readonly (number | undefined)[],
): Float64Array {
  const { forms, values } = column.cells;
  const [first, end] = { number: [NUMBER, FORM_COUNT], date: [DATE, DATE + 1], boolean: [BOOLEAN, BOOLEAN + 1] }[type];
  const filled = isKeepable(values) ? values : allocate<Float64Array>(Float64Array, values.length);
  if (filled !== values) filled.set(values);
  if (rowsOfForms(survey, first, end) === forms.length) return filled;
  let spelledMissing = 0;
  const isSpelled = survey.readings.map(
    ({ kind }, code) => kind === "missing" && !/^(?:NA)?$/.test(survey.words[code]),
  );
  for (let row = 0; row < forms.length; row++) {
    const form = forms[row];
    if (form >= first && form < end) continue;
    let value = form === EMPTY ? NaN : undefined;
    if (isText(form)) {
      value = survey.readings[values[row]].kind === "missing" ? NaN : byText[values[row]];
      if (isSpelled[values[row]]) spelledMissing++;
    } else if (form === BOOLEAN && column.type === "number") value = values[row];
    if (value === undefined) throw strayError(column, row, rules, type);
    filled[row] = value;
  }
  if (spelledMissing > 0) {
    const spellings = [...new Set(survey.words.filter((_, code) => isSpelled[code]))].slice(0, 5).map(quote).join(", ");
    rules.notes.push(
      `Column ${quote(column.name)}: ${spellings} read as missing in ${counted(spelledMissing, "row")}.`,
    );
  }
  return filled;
}

/** A column's numbers must share one unit. A bare number may stand beside sums of money, but not beside percentages. */
function checkUnits(column: RawColumn, survey: Survey, rules: Rules): void {
  const { forms, values } = column.cells;
  const units = survey.readings.map((reading) => (reading.kind === "number" ? reading.number.unit : undefined));
  const known = column.learned.unit ?? column.written?.unit;
  const unit = known ?? units.find(Boolean);
  if (unit === undefined) return;
  const other = units.findIndex((found) => found && found !== unit);
  if (other >= 0) {
    const complaint = `is not in ${quote(unit)}, as ${known ? "the column was before" : "others are"}. Convert it.`;
    throw cellError("bad-data", column, rowOfText(column.cells, other), rules, complaint);
  }
  if (known !== undefined) return;
  const hasBare = units.includes("") || forms.some((form, row) => form >= NUMBER && values[row] !== 0);
  if (isFormatting(unit) ? unit === "%" && hasBare && !column.isTrained : hasBare || column.isTrained) {
    throw strayError(column, rowOfText(column.cells, units.indexOf(unit)), rules, "number");
  }
  const reading = unit === "%" ? "percentages are read as fractions (50% is 0.5)" : `the numbers are in ${quote(unit)}`;
  rules.notes.push(`Column ${quote(column.name)}: ${reading}.`);
  column.learned.unit = unit;
}

export function numberColumn(column: RawColumn, surveyed: Survey, rules: Rules, mark: DecimalMark): NumericColumn {
  const { cells } = column;
  const otherForm = FIRST_FORM[OTHER_MARK[mark]];
  const hasOther = rowsOfForms(surveyed, otherForm, otherForm + MOST_DECIMALS + 1) > 0;
  if (hasOther) cells.respell(otherForm, otherForm + MOST_DECIMALS + 1);
  const survey = hasOther ? surveyCells(cells) : surveyed;
  const misread = survey.readings.findIndex(
    (reading) => reading.kind === "number" && Number.isNaN(reading.number[mark]),
  );
  if (misread >= 0) {
    const advice = `Correct it, or use ${setting("decimal", OTHER_MARK[mark])}.`;
    throw cellError(
      "bad-data",
      column,
      rowOfText(cells, misread),
      rules,
      `is not a number with the decimal mark "${mark}". ${advice}`,
    );
  }
  checkUnits(column, survey, rules);
  const byText = survey.readings.map((reading, code) => {
    if (reading.kind === "boolean" && column.type === "number") return Number(/^t/i.test(survey.words[code]));
    return reading.kind === "number" ? reading.number[mark] : undefined;
  });
  return { type: "number", values: fillValues(column, survey, rules, "number", byText) };
}

/** Where booleans are asked for, 0 and 1, yes and no, and R's T and F will do. */
export function booleanColumn(column: RawColumn, rules: Rules): NumericColumn {
  column.cells.respell(NUMBER, FORM_COUNT);
  const survey = surveyCells(column.cells);
  const byText = survey.words.map((word) => {
    if (/^(?:true|t|yes|y|1(?:\.0+)?)$/i.test(word)) return 1;
    return /^(?:false|f|no|n|0(?:\.0+)?)$/i.test(word) ? 0 : undefined;
  });
  return { type: "boolean", values: fillValues(column, survey, rules, "boolean", byText) };
}

/** The order that reads every date. Where several do, the training data's holds, and the year is taken to be last. */
function chooseOrder(column: RawColumn, dates: readonly (WrittenDate | undefined)[], rules: Rules): DateOrder {
  const known = rules.options.dateOrder ?? column.learned.dateOrder;
  const firstMisread = (order: DateOrder): number => dates.findIndex((date) => date && Number.isNaN(date[order]));
  const orders = known ? [known] : DATE_ORDERS;
  const fitting = orders.filter((order) => firstMisread(order) < 0);
  if (fitting.length === 0) {
    const reason = known ? `in the order ${known}` : "in the same order of day and month as those above it";
    const complaint = `is not a date ${reason}. Correct it, or name the order with the dateOrder option (--date-order).`;
    throw cellError(
      "bad-data",
      column,
      rowOfText(column.cells, Math.max(...orders.map(firstMisread))),
      rules,
      complaint,
    );
  }
  if (dates.every((date) => !date || (date.dmy === date.mdy && !Number.isNaN(date.dmy)))) return known ?? "dmy";
  const trained = fitting.find((order) => order === column.written?.dateOrder);
  if (trained === undefined && fitting[0] === "dmy" && fitting[1] === "mdy") {
    const unclear = dates.findIndex((date) => date && date.dmy !== date.mdy);
    const choices = `${setting("dateOrder", "dmy")} or ${setting("dateOrder", "mdy")}`;
    const complaint = `could have the day or the month first, and no date in the column shows which. Use ${choices}.`;
    throw cellError("ambiguous-data", column, rowOfText(column.cells, unclear), rules, complaint);
  }
  column.learned.dateOrder = trained ?? fitting[0];
  return column.learned.dateOrder;
}

/** Where dates are asked for, 20240131 is one. */
export function dateColumn(column: RawColumn, surveyed: Survey, rules: Rules): NumericColumn {
  const hasNumbers = surveyed.rowsByForm[NUMBER] > 0;
  if (hasNumbers) column.cells.respell(NUMBER, POINT);
  const survey = hasNumbers ? surveyCells(column.cells) : surveyed;
  const dates = survey.readings.map((reading, code) =>
    reading.kind === "date" ? reading.date : readDate(survey.words[code].replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")),
  );
  const order = chooseOrder(column, dates, rules);
  const byText = dates.map((date) => date?.[order]);
  return { type: "date", values: fillValues(column, survey, rules, "date", byText) };
}
