/** What spells a missing value in any column. */
export const MISSING_LABELS: readonly string[] = [
  "",
  "NA",
  "N/A",
  "n/a",
  "NaN",
  "nan",
  "NULL",
  "null",
  "?",
  "<NA>",
  "\\N",
];
const SPREADSHEET_ERROR =
  /^(?:#(?:N\/A|NV|DIV\/0!|(?:VALUE|WERT|VALEUR|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d{3})$/;
/** As labels these may mean something: sodium, no garage, a minus grade. */
const AMONG_VALUES = /^(?:n\.?\/?[ad]\.?|[+-]?nan|nat|null|nil|missing|undefined|[-–—]{1,3}|\.{1,3}|\?+)$/i;

/** Whether tidy text spells a missing value, even among labels. */
export function isMissingLabel(word: string): boolean {
  return MISSING_LABELS.includes(word) || SPREADSHEET_ERROR.test(word);
}

/** Whether tidy text spells a missing number, date or boolean. Python writes `None`, but "none" may count as zero. */
export function isMissingValue(word: string): boolean {
  return isMissingLabel(word) || word === "None" || AMONG_VALUES.test(word);
}
