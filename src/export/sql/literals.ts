import { FoldwiseError, quote } from "../../common/index.ts";
import type { Dialect } from "./dialects.ts";

function checkText(text: string, dialect: Dialect): void {
  if (!/[\0\p{Cs}]/u.test(text)) return;
  throw new FoldwiseError(
    "unsupported",
    `${quote(text)} has a character that ${dialect.name} cannot hold. Rename it and fit again.`,
  );
}

export function identifier(name: string, dialect: Dialect): string {
  checkText(name, dialect);
  if (name === "") throw new FoldwiseError("unsupported", `${dialect.name} needs a name for every column and table.`);
  return `"${name.replaceAll('"', '""')}"`;
}

/** Controls are written by number, because clients and editors rewrite line ends. */
export function textLiteral(text: string, dialect: Dialect): string {
  checkText(text, dialect);
  const pieces = text
    .split(/(\p{Cc})/u)
    .map((piece, at) => (at % 2 === 0 ? dialect.text(piece) : `${dialect.character}(${piece.charCodeAt(0)})`));
  return pieces.length > 1 ? `(${pieces.join(" || ")})` : pieces[0];
}

export function numberLiteral(value: number, dialect: Dialect): string {
  if (Number.isNaN(value)) return "NULL";
  return Number.isFinite(value) ? dialect.number(value) : `${value < 0 ? "-" : ""}${dialect.infinity}`;
}

/** Refuses names that the engine would take for the same column. */
export function checkDistinct(names: Iterable<string>, dialect: Dialect): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const earlier = seen.get(dialect.identity(name));
    if (earlier !== undefined) {
      throw new FoldwiseError(
        "unsupported",
        `${dialect.name} cannot tell the columns ${quote(earlier)} and ${quote(name)} apart. Rename one.`,
      );
    }
    seen.set(dialect.identity(name), name);
  }
}
