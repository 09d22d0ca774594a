// What writing TypeScript and writing SQL have in common.
import { type Code, numberOf, type Operation, type Operator, operation } from "./code.ts";

export const INDENT = "  ";
const LONGEST_COMMENT = 200;
const LINE_WIDTH = 100;

/** Line breaks, controls and invisible characters as `\u` escapes. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (found) =>
    found.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

/** Text that cannot leave a comment which runs to the end of its line. */
export function commentText(text: string): string {
  return visible(text.length > LONGEST_COMMENT ? `${text.slice(0, LONGEST_COMMENT)}…` : text);
}

/** Items between commas, with a new line at `indent` whenever one is full. */
export function wrapped(items: readonly string[], indent: string): string {
  let width = 0;
  const pieces = items.map((item, index) => {
    width += item.length + 2;
    if (index === 0) return item;
    if (width <= LINE_WIDTH) return `, ${item}`;
    width = item.length;
    return `,\n${indent}${item}`;
  });
  return pieces.join("");
}

/** Consecutive runs of at most `size` items. */
export function runsOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, run) => items.slice(run * size, (run + 1) * size));
}

const LEVELS: readonly (readonly Operator[])[] = [
  ["or"],
  ["and"],
  ["<", "<=", ">", ">=", "==", "!="],
  ["+", "-"],
  ["*", "/"],
];

function levelOf(operator: Operator): number {
  return LEVELS.findIndex((level) => level.includes(operator));
}

/** How tightly some code holds together beside an operator. */
function tightness(code: Code): number {
  if (code.op === "operation") return levelOf(code.operator);
  return code.op === "sum" ? levelOf("+") : LEVELS.length;
}

type Write = (code: Code) => string;

/** With the brackets that keep the order of operations, and so the rounding. */
export function infix({ operator, left, right }: Operation, symbol: string, write: Write): string {
  const level = levelOf(operator);
  const first = tightness(left) < level ? `(${write(left)})` : write(left);
  return `${first} ${symbol} ${tightness(right) <= level ? `(${write(right)})` : write(right)}`;
}

/** A later term of a sum, with its sign. */
export function signedTerm(term: Code, write: Write): string {
  if (term.op === "operation" && term.operator === "*") {
    const factor = numberOf(term.left) ?? 0;
    if (factor < 0) return `- ${write(operation(-factor, "*", term.right))}`;
  }
  return tightness(term) <= levelOf("+") ? `+ (${write(term)})` : `+ ${write(term)}`;
}
