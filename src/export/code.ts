// The small language in which a model's logic is written once. Arithmetic is that of doubles, and a missing operand
// gives a missing result. A comparison with a missing value does not hold.
import type { ColumnSchema, Label } from "../table/index.ts";

/** "text" is a level, "class" a predicted label, and "copy" a column that only passes through. */
export type ValueType = "number" | "text" | "class" | "copy";
export type Constant = number | string;
export type Operator = "+" | "-" | "*" | "/" | "<" | "<=" | ">" | ">=" | "==" | "!=" | "and" | "or";

/** Defined for all numbers, as in JavaScript. "divide" allows a divisor of 0, which the operator "/" does not. */
export type FunctionName =
  | ("negate" | "abs" | "floor" | "ceiling" | "sqrt" | "sin" | "cos" | "exp" | "expm1")
  | ("log" | "log2" | "log10" | "log1p" | "divide" | "power" | "pmin" | "pmax")
  /** Missing in place of an infinity. */
  | "finite"
  /** Missing in place of what has no answer, such as ∞ − ∞. */
  | "defined";

export interface Reference {
  readonly op: "reference";
  readonly name: string;
  readonly type: ValueType;
}

export type Branch = readonly [condition: Code, value: Code];
export type Entry = readonly [keys: readonly Constant[], value: Constant];

export interface Choice {
  readonly op: "choice";
  readonly branches: readonly Branch[];
  readonly otherwise: Code;
}

/** A missing subject gives a missing result. */
export interface Lookup {
  readonly op: "lookup";
  readonly subject: Reference;
  readonly entries: readonly Entry[];
  readonly otherwise: Constant;
}

export interface Operation {
  readonly op: "operation";
  readonly operator: Operator;
  readonly left: Code;
  readonly right: Code;
}

export type Code =
  | Reference
  | Choice
  | Lookup
  | Operation
  /** NaN and the empty text are missing. */
  | { readonly op: "constant"; readonly value: Constant | boolean }
  | { readonly op: "class"; readonly label: Label | null }
  | { readonly op: "input"; readonly column: ColumnSchema; readonly dropsInfinity: boolean }
  | { readonly op: "copy"; readonly name: string }
  /** A language may write an operand several times, so it should be short. */
  | { readonly op: "call"; readonly name: FunctionName; readonly operands: readonly Code[] }
  /** Of any number of operands. Those of "largest" are missing all together or not at all. */
  | { readonly op: "sum" | "largest"; readonly operands: readonly Code[] }
  | { readonly op: "missing" | "present"; readonly subject: Code }
  | { readonly op: "among" | "outside"; readonly subject: Code; readonly keys: readonly Constant[] }
  | { readonly op: "tree"; readonly number: number; readonly subject: Code }
  /** A condition that stops the program, with the message and the subject's value. */
  | { readonly op: "failure"; readonly message: string; readonly subject: Code };

export type Operand = Code | number;

export function constant(value: Constant | boolean): Code {
  return { op: "constant", value };
}

export function codeOf(operand: Operand): Code {
  return typeof operand === "number" ? constant(operand) : operand;
}

export function numberOf(code: Code): number | undefined {
  return code.op === "constant" && typeof code.value === "number" ? code.value : undefined;
}

/** Leaves out what changes nothing, such as `* 1`, and writes `- -2` as `+ 2`. */
export function operation(left: Operand, operator: Operator, right: Operand): Code {
  const number = numberOf(codeOf(right));
  if ((operator === "*" || operator === "/") && number === 1) return codeOf(left);
  if ((operator === "+" || operator === "-") && number !== undefined && number <= 0) {
    return number === 0 ? codeOf(left) : operation(left, operator === "+" ? "-" : "+", -number);
  }
  return { op: "operation", operator, left: codeOf(left), right: codeOf(right) };
}

export function call(name: FunctionName, ...operands: Operand[]): Code {
  return { op: "call", name, operands: operands.map(codeOf) };
}

/** The value of the first branch whose condition holds. */
export function choice(branches: readonly (readonly [Code, Operand])[], otherwise: Operand): Code {
  if (branches.length === 0) return codeOf(otherwise);
  return {
    op: "choice",
    branches: branches.map(([condition, value]) => [condition, codeOf(value)]),
    otherwise: codeOf(otherwise),
  };
}

export function lookup(subject: Reference, entries: readonly Entry[], otherwise: Constant): Code {
  return { op: "lookup", subject, entries: entries.filter(([keys]) => keys.length > 0), otherwise };
}

export function missing(subject: Code): Code {
  return { op: "missing", subject };
}

export function among(subject: Code, keys: readonly Constant[]): Code {
  return keys.length > 0 ? { op: "among", subject, keys } : constant(false);
}

export function sum(operands: readonly Code[]): Code {
  return operands.length > 1 ? { op: "sum", operands } : (operands[0] ?? constant(0));
}

export function product(factors: readonly Code[]): Code {
  return factors.reduce((left, right) => operation(left, "*", right));
}

export function standardized(value: Code, center: number, scale: number): Code {
  return operation(operation(value, "-", center), "/", scale);
}

/** By Horner's rule, from the coefficient of the constant term upward. */
export function polynomial(coefficients: readonly number[], value: Code): Code {
  const [first, ...rest] = coefficients;
  return rest.some(Boolean) ? operation(first, "+", operation(value, "*", polynomial(rest, value))) : constant(first);
}

export function partsOf(code: Code): readonly Code[] {
  if (code.op === "choice") return [...code.branches.flat(), code.otherwise];
  if (code.op === "operation") return [code.left, code.right];
  if ("operands" in code) return code.operands;
  return "subject" in code ? [code.subject] : [];
}

/** The named values that some code reads, by name. */
export function referencesOf(code: Code, found = new Map<string, Reference>()): Map<string, Reference> {
  if (code.op === "reference") found.set(code.name, code);
  for (const part of partsOf(code)) referencesOf(part, found);
  return found;
}

/** Of code that is not a condition. */
export function typeOf(code: Code): ValueType {
  switch (code.op) {
    case "reference":
      return code.type;
    case "class":
    case "copy":
      return code.op;
    case "constant":
      return typeof code.value === "string" ? "text" : "number";
    case "input":
      return code.column.type === "category" ? "text" : "number";
    case "lookup":
      return typeOf(constant(code.otherwise));
    case "choice":
      return typeOf(code.otherwise);
    case "tree":
      return typeOf(code.subject);
    default:
      return "number";
  }
}
