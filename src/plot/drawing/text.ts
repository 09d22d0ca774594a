import { formatNumber } from "../../common/index.ts";

export const FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;

const LONGEST_LABEL = 400;

// Upper bounds on the widths of Helvetica's letters, in ems. There is no browser at hand to measure with.
const WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ijl'|]/, 0.24],
  [/[ ftI.,:;!/[\]]/, 0.28],
  [/[r()-]/, 0.34],
  [/[cksvxyz]/, 0.5],
  [/[mM%]/, 0.89],
  [/[a-v\d_]/, 0.56],
  [/[<>=+−~≥±]/, 0.6],
  [/[^W@\u2000-\u{10ffff}]/u, 0.76],
  [/\p{Extended_Pictographic}/u, 1.3],
];

export function textWidth(text: string, size = FONT_SIZE): number {
  let ems = 0;
  for (const character of text) ems += WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1.02;
  return ems * size;
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
}

/** One line that fits. The middle goes, since names often differ only at their ends. */
export function shorten(text: string, width: number): string {
  const bounded =
    text.length > LONGEST_LABEL ? text.slice(0, LONGEST_LABEL / 2) + text.slice(-LONGEST_LABEL / 2) : text;
  const letters = [...bounded.replace(/\s+/g, " ")];
  let excess = textWidth(letters.join("")) - width;
  if (excess <= 0) return letters.join("");
  excess += textWidth("…");
  while (excess > 0 && letters.length > 1) excess -= textWidth(letters.splice(letters.length >> 1, 1)[0]);
  const middle = (letters.length + 1) >> 1;
  return `${letters.slice(0, middle).join("")}…${letters.slice(middle).join("")}`;
}

/** The letters at the start that all share, back to the end of a word. */
function sharedLength(texts: readonly (readonly string[])[]): number {
  const differing = texts[0].findIndex((letter, at) => texts.some((text) => text[at] !== letter));
  return texts[0].slice(0, differing).findLastIndex((letter) => /[^\p{L}\p{N}]/u.test(letter)) + 1;
}

/** Lines that fit. If that would make different ones look alike, the words that all start and end with go first. */
export function shortenAll(texts: readonly string[], width: number): string[] {
  const short = texts.map((text) => shorten(text, width));
  if (new Set(short).size === new Set(texts).size) return short;
  const letters = texts.map((text) => [...text]);
  const [start, end] = [sharedLength(letters), sharedLength(letters.map((own) => own.toReversed()))];
  return letters.map((own) =>
    shorten(`${start ? "…" : ""}${own.slice(start, own.length - end).join("")}${end ? "…" : ""}`, width),
  );
}

/** At most `mostLines` lines that fit, broken between words. */
export function wrap(text: string, width: number, mostLines: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const last = lines.length - 1;
    const joins = last >= 0 && (lines.length === mostLines || textWidth(`${lines[last]} ${word}`) <= width);
    if (joins) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines.map((line) => shorten(line, width));
}

export function numberText(value: number | null, digits = 3): string {
  return formatNumber(value, digits).replace(/^-/, "−");
}

export function percentText(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

const METRIC_LABELS = new Map([
  ["r2", "R²"],
  ["f1", "F1"],
  ["accuracy", "Accuracy"],
  ["balancedAccuracy", "Balanced accuracy"],
  ["errorRate", "Error rate"],
  ["kappa", "Kappa"],
  ["logLoss", "Log loss"],
  ["brier", "Brier score"],
]);

export function metricLabel(name: string): string {
  return METRIC_LABELS.get(name) ?? (/^(r?mse|map?e|auc|mcc)$/.test(name) ? name.toUpperCase() : name);
}
