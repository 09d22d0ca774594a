import type { Label } from "../../table/index.ts";
import {
  among,
  type Branch,
  type Choice,
  type Code,
  type Constant,
  constant,
  type Lookup,
  missing,
  numberOf,
  type Operator,
  sum,
} from "../code.ts";
import { INDENT, infix, runsOf, signedTerm, wrapped } from "../writing.ts";
import { readCell } from "./cells.ts";
import type { Dialect } from "./dialects.ts";
import { FUNCTIONS } from "./functions.ts";
import { identifier, numberLiteral, textLiteral } from "./literals.ts";

/** What the query calls the user's table. SQLite reads an unknown name as text, unless it has a table before it. */
export const SOURCE = "given";

const SYMBOLS: Partial<Record<Operator, string>> = { "==": "=", "!=": "<>", and: "AND", or: "OR" };
/** Longer sums and lists of arguments are split into groups, since engines limit both. */
const LONGEST_RUN = 50;

/** Whether a choice is short enough for one line. */
function isBrief({ branches }: Choice): boolean {
  return branches.length <= 2 && branches.flat().every(({ op }) => op !== "choice");
}

function isMissingConstant(code: Code): boolean {
  return code.op === "class"
    ? code.label === null
    : code.op === "constant" && (code.value === "" || Number.isNaN(code.value));
}

function lookupAsChoice({ subject, entries, otherwise }: Lookup): Choice {
  const branches = entries.map(([keys, value]): Branch => [among(subject, keys), constant(value)]);
  const absent: Branch = [missing(subject), constant(Number.NaN)];
  return { op: "choice", branches: [absent, ...branches], otherwise: constant(otherwise) };
}

/** Writes code as SQL expressions. `indent` is that of the line on which one starts. */
export class SqlWriter {
  /** The columns of the user's table that the code reads. */
  readonly columns = new Set<string>();
  private readonly dialect: Dialect;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** For places where a constant would otherwise make the result an integer or a decimal. */
  typed(code: Code, indent: string): string {
    const [value, text] = [numberOf(code), this.write(code, indent)];
    if (value === undefined) return text;
    return `${value < 0 ? `(${text})` : text}${Math.abs(value) === Infinity ? "" : this.dialect.cast}`;
  }

  private write(code: Code, indent: string): string {
    const write = (part: Code): string => this.write(part, indent);
    switch (code.op) {
      case "reference":
        return `"${code.name}"`;
      case "constant":
        return code.value === "" ? "NULL" : this.literal(code.value);
      case "class":
        return typeof code.label === "number" && Number.isSafeInteger(code.label)
          ? String(code.label)
          : this.literal(code.label);
      case "input":
        return readCell(this.cell(code.column.name), code.column, code.dropsInfinity, this.dialect, indent);
      case "copy":
        return this.cell(code.name);
      case "operation":
        return infix(code, SYMBOLS[code.operator] ?? code.operator, write);
      case "call": {
        const [first, second] = code.operands.map((part) =>
          part.op === "operation" ? `(${write(part)})` : this.typed(part, indent),
        );
        return FUNCTIONS[code.name](this.dialect, first, second);
      }
      case "sum":
        return this.sum(code.operands, indent);
      case "largest":
        return this.largest(code.operands.map(write), indent + INDENT);
      case "missing":
      case "present":
        return `${write(code.subject)} IS ${code.op === "present" ? "NOT " : ""}NULL`;
      case "among":
        return this.membership(write(code.subject), code.keys, indent);
      case "outside":
        return `(NOT ${this.membership(write(code.subject), code.keys, indent)} OR ${write(missing(code.subject))})`;
      case "choice":
        return this.choice(code, indent, isBrief(code));
      case "lookup":
        return this.choice(lookupAsChoice(code), indent, false);
      case "tree":
        return code.subject.op === "choice"
          ? this.choice(code.subject, indent, false, ` -- tree ${code.number}`)
          : this.typed(code.subject, indent);
      case "failure":
        return this.dialect.fail(`${this.literal(code.message)} || CAST(${write(code.subject)} AS TEXT)`);
    }
  }

  private literal(value: Label | null): string {
    if (typeof value === "string") return textLiteral(value, this.dialect);
    return typeof value === "number" ? numberLiteral(value, this.dialect) : String(value).toUpperCase();
  }

  private cell(name: string): string {
    this.columns.add(name);
    return `${SOURCE}.${identifier(name, this.dialect)}`;
  }

  private membership(subject: string, keys: readonly Constant[], indent: string): string {
    const list = wrapped(
      keys.map((key) => this.literal(key)),
      indent + INDENT,
    );
    return keys.length === 1 ? `${subject} = ${list}` : this.dialect.among(subject, list, keys.length);
  }

  private sum(terms: readonly Code[], indent: string): string {
    if (terms.length > LONGEST_RUN) return this.sum(runsOf(terms, LONGEST_RUN).map(sum), indent);
    const write = (part: Code): string => this.write(part, indent);
    return terms.map((term, at) => (at === 0 ? this.typed(term, indent) : signedTerm(term, write))).join(`\n${indent}`);
  }

  private largest(operands: readonly string[], indent: string): string {
    if (operands.length === 1) return operands[0];
    if (operands.length <= LONGEST_RUN) return `${this.dialect.greatest}(${wrapped(operands, indent)})`;
    return this.largest(
      runsOf(operands, LONGEST_RUN).map((run) => this.largest(run, indent)),
      indent,
    );
  }

  private choice({ branches, otherwise }: Choice, indent: string, isOneLine: boolean, comment = ""): string {
    const inner = indent + INDENT;
    // One result that is a double makes the others doubles too.
    const hasElse = !isMissingConstant(otherwise);
    const lines = branches.map(([condition, value], at) => {
      const result = hasElse || at > 0 ? this.write(value, inner) : this.typed(value, inner);
      const test = condition.op === "choice" ? this.choice(condition, inner, false) : this.write(condition, inner);
      return `WHEN ${test} THEN ${result}`;
    });
    if (hasElse) lines.push(`ELSE ${this.typed(otherwise, inner)}`);
    return isOneLine
      ? `CASE ${lines.join(" ")} END`
      : `CASE${comment}\n${inner}${lines.join(`\n${inner}`)}\n${indent}END`;
  }
}
