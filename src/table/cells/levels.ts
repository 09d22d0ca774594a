import { allocate, quote } from "../../common/index.ts";
import type { CategoryColumn } from "../column.ts";
import { categoryColumn, compareLevels, labelKey, plainSpelling, tidyText } from "../labels.ts";
import { BOOLEAN, EMPTY, FORM_COUNT, NESTED, QUOTED } from "./cells.ts";
import { isMissingLabel } from "./missing.ts";
import { cellError, type RawColumn, type Rules, setting } from "./rules.ts";

const SHOWN_MERGES = 3;

/** Among codes such as US and DE, NA is Namibia or North America. */
function isAmongCodes(words: readonly string[]): boolean {
  const others = words.filter((word) => !isMissingLabel(word));
  return others.length > 0 && others.every((word) => /^[A-Z]{2}$/.test(word));
}

/** For each text, whether it is missing when bare and when in quotes. */
function missingTexts(column: RawColumn, words: readonly string[], { style }: Rules): [boolean[], boolean[]] {
  const kept = column.isTrained ? (column.kept ?? []) : isAmongCodes(words) ? ["NA"] : [];
  const isSpelled = words.map((word) => isMissingLabel(word));
  const unlessKept = isSpelled.map((spelled, code) => spelled && !kept.includes(words[code]));
  const quotesMeanText = !column.isTrained && style.quoting !== "all";
  return [
    style.quoting === "text" ? isSpelled : unlessKept,
    quotesMeanText ? words.map((word) => word === "") : unlessKept,
  ];
}

/** The sets of labels that differ only in letter case or by slips of typing, each with its commonest spelling first. */
function spellingGroups(labels: readonly string[], rowsByText: Int32Array): string[][] {
  const keys = labels.map((label) => plainSpelling(label).toLowerCase());
  const departures = new Map<string, string>();
  for (const [code, key] of keys.entries()) if (key !== labels[code]) departures.set(key, labels[code]);
  const groups = new Map<string, Map<string, number>>();
  for (let code = 0; departures.size > 0 && code < keys.length; code++) {
    if ((departures.get(keys[code]) ?? labels[code]) !== labels[code]) groups.set(keys[code], new Map());
  }
  for (let code = 0; groups.size > 0 && code < keys.length; code++) {
    const rows = groups.get(keys[code]);
    rows?.set(labels[code], (rows.get(labels[code]) ?? 0) + rowsByText[code]);
  }
  return Array.from(groups.values(), (rows) =>
    [...rows].sort((left, right) => right[1] - left[1] || compareLevels(left[0], right[0])).map(([label]) => label),
  );
}

function isOneLevel(group: readonly string[]): boolean {
  return new Set(group.map(labelKey)).size === 1;
}

/** Gives the spellings of one word the commonest of them. Codes in memory are kept apart. */
function mergeCases(
  column: RawColumn,
  labels: string[],
  rowsByText: Int32Array,
  codes: Int32Array,
  rules: Rules,
): string[] {
  const { letterCase } = rules.options;
  // A model matches labels to its own levels, which must not depend on the other rows to predict.
  if (letterCase === "keep" || column.isTrained || rules.style.cells === "literal") return labels;
  let groups = spellingGroups(labels, rowsByText);
  const unclear = letterCase === "merge" ? undefined : groups.find((group) => !isOneLevel(group));
  if (unclear && rules.style.isFile) {
    const choices = `${setting("letterCase", "merge")} or ${setting("letterCase", "keep")}`;
    const complaint = `differs from ${quote(unclear[0])} only in letter case, and may or may not be the same. Use ${choices}.`;
    throw cellError("ambiguous-data", column, codes.indexOf(labels.indexOf(unclear[1])), rules, complaint);
  }
  if (unclear) groups = groups.filter(isOneLevel);
  if (groups.length === 0) return labels;
  const shown = groups.slice(0, SHOWN_MERGES).map(([label, other]) => `${quote(other)} as ${quote(label)}`);
  const list = shown.join(", ") + (groups.length > SHOWN_MERGES ? ", and so on" : "");
  rules.notes.push(
    `Column ${quote(column.name)}: read ${list}. To keep them apart, use ${setting("letterCase", "keep")}.`,
  );
  const merged = new Map(groups.flatMap((group) => group.map((label) => [label, group[0]] as const)));
  return labels.map((label) => merged.get(label) ?? label);
}

export function levelColumn(column: RawColumn, rules: Rules): CategoryColumn {
  const { cells } = column;
  const nested = cells.forms.indexOf(NESTED);
  if (nested >= 0) throw cellError("bad-data", column, nested, rules, "is not text, a number, a boolean or a date.");
  cells.respell(BOOLEAN, FORM_COUNT);
  const { forms, values } = cells;
  const words = cells.texts.map(tidyText);
  const [isBareMissing, isQuotedMissing] = missingTexts(column, words, rules);
  const codes = allocate<Int32Array>(Int32Array, forms.length);
  const rowsByText = new Int32Array(words.length);
  for (let row = 0; row < forms.length; row++) {
    const code = values[row] | 0;
    const isMissing = forms[row] === EMPTY || (forms[row] === QUOTED ? isQuotedMissing : isBareMissing)[code];
    codes[row] = isMissing ? -1 : code;
    if (!isMissing) rowsByText[code]++;
  }
  const labels = words.map((word, code) => (rowsByText[code] > 0 ? word : ""));
  if (!column.isTrained && rules.style.cells === "written" && labels.includes("NA")) {
    rules.notes.push(
      `Column ${quote(column.name)}: "NA" is read as a label. For missing, use { missing: ["NA"] } (--missing NA).`,
    );
  }
  return categoryColumn(codes, mergeCases(column, labels, rowsByText, codes, rules));
}
