import { formatCount, quote } from "../common/index.ts";
import type { Label } from "../table/index.ts";
import type { Syntax } from "./syntax.ts";

const PLAIN_NAME = /^(?!(?:TRUE|FALSE|\.)$|\.\d)[\p{L}.][\p{L}\p{M}\p{N}._]*$/u;
const MOST_LISTED = 8;
const UNSPACED = ["^", "/", ":", "%%", "%/%"];

/** A column's name as a formula must write it. */
export function printName(name: string): string {
  return PLAIN_NAME.test(name) ? name : `\`${name.replace(/[\\`]/g, "\\$&")}\``;
}

/** As R writes a number: 15 digits, in scientific notation where that is shorter. */
function printNumber(value: number): string {
  const rounded = Number(value.toPrecision(15));
  const scientific = rounded.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  const fixed = String(rounded);
  return fixed.includes("e") || scientific.length < fixed.length ? scientific : fixed;
}

/** A level as R writes it in the name of a coefficient. */
export function printLevel(level: Label): string {
  if (typeof level === "boolean") return level ? "TRUE" : "FALSE";
  return typeof level === "number" ? printNumber(level) : level;
}

/** Syntax as R spells it in a term's name, whatever spacing it was typed with. */
export function printSyntax(syntax: Syntax): string {
  switch (syntax.kind) {
    case "name":
      return printName(syntax.name);
    case "dot":
      return ".";
    case "number":
    case "boolean":
      return printLevel(syntax.value);
    case "text":
      return JSON.stringify(syntax.value);
    case "group":
      return `(${printSyntax(syntax.inner)})`;
    case "prefix":
      return syntax.operator + printSyntax(syntax.operand);
    case "chain":
      return syntax.rest.reduce(
        (text, { operator, operand }) =>
          text + (UNSPACED.includes(operator) ? operator : ` ${operator} `) + printSyntax(operand),
        printSyntax(syntax.first),
      );
    case "call": {
      const given = syntax.arguments.map(({ name, value }) => (name ? `${name} = ` : "") + printSyntax(value));
      return `${syntax.name}(${given.join(", ")})`;
    }
  }
}

/** `"a", "b" and 12 more`. */
export function listNames(names: readonly string[]): string {
  const listed = names.slice(0, MOST_LISTED).map(quote);
  const last = names.length > MOST_LISTED ? `${formatCount(names.length - MOST_LISTED)} more` : listed.pop();
  return listed.length > 0 ? `${listed.join(", ")} and ${last}` : `${last}`;
}
