import { didYouMean, quote } from "../common/index.ts";
import { type CategoryColumn, type ColumnType, labelKey, MILLISECONDS_PER_DAY, type Table } from "../table/index.ts";
import { matchArguments, truthOf } from "./arguments.ts";
import type { Expression, Instruction } from "./expression.ts";
import { BINARY, type BinaryName, isBinary, isUnary, UNARY, type UnaryName } from "./functions.ts";
import { type Call, type Chain, errorAt, type Span, type Syntax, ungrouped } from "./syntax.ts";

/** An expression with the type of its values. Only a plain column is ever a category. */
export interface Typed {
  readonly expression: Instruction[];
  readonly type: ColumnType;
}

const TRUTH_OPERATORS = ["==", "!=", "<", "<=", ">", ">=", "&", "|"];
const nameSets = new WeakMap<readonly string[], Set<string>>();

export function hasColumn({ names }: Table, name: string): boolean {
  if (!nameSets.has(names)) nameSets.set(names, new Set(names));
  return (nameSets.get(names) as Set<string>).has(name);
}

/** The table's spelling of a name, which may differ from the formula's in Unicode form. */
export function findColumn(table: Table, name: string, span: Span): string {
  if (hasColumn(table, name)) return name;
  const composed = name.normalize();
  const found = table.names.find((known) => known.normalize() === composed);
  if (found !== undefined) return found;
  throw errorAt(span, `No column ${quote(name)} in the table.${didYouMean(name, table.names)}`, "unknown-column");
}

export function compileColumn(name: string, table: Table): Typed {
  return { expression: [{ op: "column", name }], type: table.stored(name).type };
}

function constant(value: number, type: ColumnType = "number"): Typed {
  return { expression: [{ op: "constant", value }], type };
}

/** The value of an expression that reads no column. Compiling reduces any such to one instruction. */
export function constantOf(expression: Expression): number | undefined {
  const first = expression[0];
  return expression.length === 1 && first.op === "constant" ? first.value : undefined;
}

function unary(op: UnaryName, { expression }: Typed): Typed {
  const type = op === "not" ? "boolean" : "number";
  const value = constantOf(expression);
  return value === undefined ? { expression: [...expression, { op }], type } : constant(UNARY[op](value), type);
}

/** Extends `left` in place, so that a long sum compiles in linear time. */
function binary(op: BinaryName, left: Typed, right: Typed): Typed {
  const type = TRUTH_OPERATORS.includes(op) ? "boolean" : "number";
  const [first, second] = [constantOf(left.expression), constantOf(right.expression)];
  if (first !== undefined && second !== undefined) return constant(BINARY[op](first, second), type);
  for (const instruction of right.expression) left.expression.push(instruction);
  left.expression.push({ op });
  return { expression: left.expression, type };
}

/** Compiles what must be numbers, truth values or dates. */
export function compileNumeric(syntax: Syntax, table: Table): Typed {
  const typed = compile(syntax, table);
  if (typed.type !== "category") return typed;
  throw errorAt(syntax.span, 'This column is text, but numbers are needed here. Text can be compared: I(x == "a").');
}

/** An argument that must be a finite number. */
export function compileNumber(syntax: Syntax, table: Table): number {
  const value = syntax.kind === "name" ? undefined : constantOf(compile(syntax, table).expression);
  if (value === undefined || !Number.isFinite(value)) throw errorAt(syntax.span, "Expected a number.");
  return value;
}

/** `g == "a"` or `day >= "2024-01-31"`, either way round. */
function compileTextComparison(chain: Chain, table: Table): Typed | undefined {
  const [{ operator, operand }] = chain.rest;
  const sides = [ungrouped(chain.first), ungrouped(operand)];
  const literal = sides.find((side) => side.kind === "text");
  if (!literal || !isBinary(operator) || !/[=<>]/.test(operator)) return undefined;
  const other = compile(sides[sides[0] === literal ? 1 : 0], table);
  const [column] = other.expression;
  if (other.type === "category" && column.op === "column" && (operator === "==" || operator === "!=")) {
    const text = literal.value.normalize();
    const { levels } = table.stored(column.name) as CategoryColumn;
    const isExact = levels.filter((level) => labelKey(level) === labelKey(text)).length > 1;
    const matches: Typed = { expression: [{ op: "matches", name: column.name, text, isExact }], type: "boolean" };
    return operator === "==" ? matches : unary("not", matches);
  }
  const day = /^\d{4}-\d\d-\d\d$/.test(literal.value) ? Date.parse(literal.value) / MILLISECONDS_PER_DAY : Number.NaN;
  if (other.type !== "date" || Number.isNaN(day)) {
    throw errorAt(chain.span, 'Compare a text column by == or !=, or a date column with a date such as "2024-01-31".');
  }
  return sides[0] === literal ? binary(operator, constant(day), other) : binary(operator, other, constant(day));
}

function compileChain(chain: Chain, table: Table): Typed {
  const comparison = compileTextComparison(chain, table);
  if (comparison) return comparison;
  let result = compileNumeric(chain.first, table);
  for (const { operator, operand } of chain.rest) {
    if (!isBinary(operator)) throw errorAt(chain.span, `"${operator}" joins terms, and cannot be inside a function.`);
    result = binary(operator, result, compileNumeric(operand, table));
  }
  return result;
}

function compileScale(call: Call, table: Table): Typed {
  const [operand, givenCenter, givenScale] = matchArguments(call, ["x", "center", "scale"]);
  const setting = (syntax: Syntax | undefined, whenOff: number): number => {
    if (!syntax || truthOf(syntax)) return Number.NaN;
    return truthOf(syntax) === false ? whenOff : compileNumber(syntax, table);
  };
  const scaling = { op: "scale", center: setting(givenCenter, 0), scale: setting(givenScale, 1) } as const;
  return { expression: [...compileNumeric(operand, table).expression, scaling], type: "number" };
}

function compileCall(call: Call, table: Table): Typed {
  const { name } = call;
  if (name === "I") return compile(matchArguments(call, ["x"])[0], table);
  if (name === "scale") return compileScale(call, table);
  if (isUnary(name)) {
    const [operand, base] = matchArguments(call, name === "log" ? ["x", "base"] : ["x"]);
    const result = unary(name, compileNumeric(operand, table));
    return base ? binary("/", result, unary("log", compileNumeric(base, table))) : result;
  }
  if (isBinary(name)) {
    const operands = call.arguments.map(({ name: given, value }) => {
      if (given !== undefined) throw errorAt(call.span, `${name}() has no argument ${quote(given)}.`);
      return compileNumeric(value, table);
    });
    return operands.reduce((left, right) => binary(name, left, right));
  }
  const place = name === "c" ? "only lists the knots of ns()" : "must be a predictor of its own";
  throw errorAt(call.span, `${name}() ${place}, and cannot be used here.`);
}

/** Syntax to arithmetic on the table's columns. Only their names and types are read. */
export function compile(syntax: Syntax, table: Table): Typed {
  switch (syntax.kind) {
    case "name":
      return compileColumn(findColumn(table, syntax.name, syntax.span), table);
    case "number":
    case "boolean":
      return constant(Number(syntax.value), syntax.kind);
    case "group":
      return compile(syntax.inner, table);
    case "prefix": {
      const operand = compileNumeric(syntax.operand, table);
      return syntax.operator === "+" ? operand : unary(syntax.operator === "-" ? "negate" : "not", operand);
    }
    case "chain":
      return compileChain(syntax, table);
    case "call":
      return compileCall(syntax, table);
    case "text":
      throw errorAt(syntax.span, "Quotes make text. Put a column name in backticks, as in `unit price`.");
    case "dot":
      throw errorAt(syntax.span, '"." stands for the other columns, and cannot be in a function or the response.');
  }
}
