import { quote } from "../common/index.ts";
import { errorAt, type Span } from "./syntax.ts";

export interface Token extends Span {
  readonly kind: "number" | "name" | "backticked" | "text" | "symbol" | "end";
  /** Without quotes and escapes. */
  readonly value: string;
}

const SPACE = /\s*/y;
const PATTERNS = [
  ["number", /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?L?/y],
  ["name", /[\p{L}._][\p{L}\p{M}\p{N}._]*/uy],
  ["symbol", /%in%|%\/%|%%|\*\*|[<>=!]=|[-~+*/:^(),<>=!&|]/y],
] as const;

export const BACKTICK_HINT = "Put a column name with spaces or symbols in backticks, as in `unit price`.";

function quotedToken(text: string, start: number): Token {
  const mark = text[start];
  let end = start + 1;
  while (end < text.length && text[end] !== mark) end += text[end] === "\\" ? 2 : 1;
  if (end >= text.length) throw errorAt({ text, start, end: text.length }, `This ${mark} is never closed.`);
  const value = text.slice(start + 1, end).replace(/\\([\\`"'])/g, "$1");
  return { kind: mark === "`" ? "backticked" : "text", value, text, start, end: end + 1 };
}

/** The first token at or after `position`. */
export function tokenAt(text: string, position: number): Token {
  SPACE.lastIndex = position;
  SPACE.test(text);
  const start = SPACE.lastIndex;
  if (start === text.length) return { kind: "end", value: "", text, start, end: start };
  if ("`\"'".includes(text[start])) return quotedToken(text, start);
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    if (!pattern.test(text)) continue;
    const value = text.slice(start, pattern.lastIndex);
    return { kind, value: value === "**" ? "^" : value, text, start, end: pattern.lastIndex };
  }
  const [character] = text.slice(start, start + 2);
  throw errorAt({ text, start, end: start + 1 }, `A formula cannot hold ${quote(character)} here. ${BACKTICK_HINT}`);
}
