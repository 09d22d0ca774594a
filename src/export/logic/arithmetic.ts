import {
  type BinaryName,
  type Expression,
  evaluateExpression,
  type Instruction,
  isUnary,
  type UnaryName,
} from "../../formula/index.ts";
import { literalTable } from "../../table/index.ts";
import {
  type Code,
  call,
  choice,
  constant,
  numberOf,
  type Operator,
  operation,
  partsOf,
  standardized,
} from "../code.ts";
import type { Definitions } from "../program.ts";

/** Deeper arithmetic continues under a new name, since engines limit nesting. */
const DEEPEST = 12;

export type ColumnReader = (instruction: Extract<Instruction, { name: string }>) => Code;

/** Makes code short enough to be written several times. */
type Shorten = (code: Code) => Code;

const OPPOSITES = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==" } as const;

/** 1, 0, or missing where neither condition holds. */
function truthValue(holds: Code, fails: Code): Code {
  return choice(
    [
      [holds, 1],
      [fails, 0],
    ],
    Number.NaN,
  );
}

function isTrue(value: Code): Code {
  const number = numberOf(value);
  if (number !== undefined) return constant(Math.abs(number) > 0);
  return operation(call("abs", value), ">", 0);
}

function isFalse(value: Code): Code {
  const number = numberOf(value);
  return number === undefined ? operation(value, "==", 0) : constant(number === 0);
}

function unary(name: UnaryName, operand: Code, shorten: Shorten): Code {
  const value = shorten(operand);
  return name === "not" ? truthValue(isFalse(value), isTrue(value)) : call(name, value);
}

function quotient(left: Code, right: Code, shorten: Shorten): Code {
  return numberOf(right) ? operation(left, "/", right) : call("divide", shorten(left), shorten(right));
}

function binary(name: BinaryName, first: Code, second: Code, shorten: Shorten): Code {
  if (name === "+" || name === "-" || name === "*") return operation(first, name, second);
  if (name === "/") return quotient(first, second, shorten);
  if (name === "%/%") return call("floor", quotient(first, second, shorten));
  const [left, right] = [shorten(first), shorten(second)];
  const joined = (test: (value: Code) => Code, operator: Operator): Code =>
    operation(test(left), operator, test(right));
  switch (name) {
    case "%%":
      return operation(left, "-", operation(binary("%/%", left, right, shorten), "*", right));
    case "^":
      return numberOf(right) === 2 ? operation(left, "*", left) : call("power", left, right);
    case "pmin":
    case "pmax":
      return call(name, left, right);
    case "&":
      return truthValue(joined(isTrue, "and"), joined(isFalse, "or"));
    case "|":
      return truthValue(joined(isTrue, "or"), joined(isFalse, "and"));
    default:
      return truthValue(operation(left, name, right), operation(left, OPPOSITES[name], right));
  }
}

/** An operation on constants alone is done here, because an engine may refuse one such as `log(0)`. */
function folded(instruction: Instruction, operands: readonly Code[]): Code | undefined {
  const values = operands.flatMap((operand) => numberOf(operand) ?? []);
  if (values.length < operands.length) return undefined;
  const expression: Expression = [...values.map((value) => ({ op: "constant" as const, value })), instruction];
  return constant(evaluateExpression(expression, literalTable({ unused: [0] }))[0]);
}

function depthOf(code: Code): number {
  return 1 + Math.max(0, ...partsOf(code).map(depthOf));
}

/** A formula's expression, with missing in place of an infinite result. */
export function arithmetic(definitions: Definitions, expression: Expression, read: ColumnReader): Code {
  const shorten: Shorten = (code) =>
    code.op === "reference" || code.op === "constant"
      ? code
      : definitions.define("part", code.op === "operation" || code.op === "call" ? call("defined", code) : code);
  const stack: Code[] = [];
  const execute = (instruction: Instruction): Code => {
    if ("name" in instruction) return read(instruction);
    if (instruction.op === "constant") return constant(instruction.value);
    const operands = stack.splice(instruction.op === "scale" || isUnary(instruction.op) ? -1 : -2);
    const [first, second] = operands.map((code) => (depthOf(code) < DEEPEST ? code : shorten(code)));
    const known = folded(instruction, operands);
    if (known) return known;
    if (instruction.op === "scale") return standardized(first, instruction.center, instruction.scale);
    const { op } = instruction;
    return isUnary(op) ? unary(op, first, shorten) : binary(op, first, second, shorten);
  };
  for (const instruction of expression) stack.push(execute(instruction));
  const [result] = stack;
  if (result.op === "choice") return result;
  return call("finite", depthOf(result) > 2 || result.op === "call" ? definitions.define("unchecked", result) : result);
}
