import { type ErrorCode, FoldwiseError } from "../common/index.ts";

/** A stretch of a formula's text. */
export interface Span {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Argument {
  readonly name?: string;
  readonly value: Syntax;
}

export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly arguments: readonly Argument[];
  readonly span: Span;
}

/** Operators of one precedence, applied from the left. Being flat, a sum of any length needs no recursion. */
export interface Chain {
  readonly kind: "chain";
  readonly first: Syntax;
  readonly rest: readonly { readonly operator: string; readonly operand: Syntax }[];
  readonly span: Span;
}

export type Syntax =
  | Call
  | Chain
  | { readonly kind: "name"; readonly name: string; readonly span: Span }
  | { readonly kind: "dot"; readonly span: Span }
  | { readonly kind: "number"; readonly value: number; readonly span: Span }
  | { readonly kind: "boolean"; readonly value: boolean; readonly span: Span }
  | { readonly kind: "text"; readonly value: string; readonly span: Span }
  | { readonly kind: "group"; readonly inner: Syntax; readonly span: Span }
  | { readonly kind: "prefix"; readonly operator: string; readonly operand: Syntax; readonly span: Span };

/** The two sides of a formula. */
export interface Formula {
  readonly response: Syntax;
  readonly predictors: Syntax;
}

const CONTEXT = 36;

/** An error that shows the formula with the span underlined. */
export function errorAt(span: Span, message: string, code: ErrorCode = "bad-formula"): FoldwiseError {
  const { text, start } = span;
  const end = Math.min(span.end, start + 2 * CONTEXT);
  const before = (start > CONTEXT ? "…" : "") + text.slice(Math.max(0, start - CONTEXT), start);
  const line = before + text.slice(start, end + CONTEXT) + (end + CONTEXT < text.length ? "…" : "");
  const underline = " ".repeat(before.length) + "^".repeat(Math.max(1, end - start));
  return new FoldwiseError(code, `${message}\n  ${line.replace(/\p{Cc}/gu, " ")}\n  ${underline}`);
}

/** The syntax inside any brackets around it. */
export function ungrouped(syntax: Syntax): Syntax {
  return syntax.kind === "group" ? ungrouped(syntax.inner) : syntax;
}
