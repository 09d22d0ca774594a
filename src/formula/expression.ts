import { allocate } from "../common/index.ts";
import { type CategoryColumn, type Column, labelKey, type NumericColumn } from "../table/index.ts";
import { BINARY, type BinaryName, isUnary, UNARY, type UnaryName } from "./functions.ts";
import { momentsOf } from "./numbers.ts";

/** One operation of a stack machine. */
export type Instruction =
  | { readonly op: "column"; readonly name: string }
  | { readonly op: "constant"; readonly value: number }
  | Matching
  | Scaling
  | { readonly op: UnaryName | BinaryName };

/** Whether a text column has the given value. Unless `isExact`, a word's letter case does not count, as for levels. */
interface Matching {
  readonly op: "matches";
  readonly name: string;
  readonly text: string;
  readonly isExact: boolean;
}

/** (x − center) / scale. Either is NaN until it has been learned. */
interface Scaling {
  readonly op: "scale";
  readonly center: number;
  readonly scale: number;
}

/** Arithmetic on columns in postfix order: `log(x + 1)` is column, constant, +, log. */
export type Expression = readonly Instruction[];

/** Where an expression finds its columns. */
export interface ColumnSource {
  readonly rowCount: number;
  stored(name: string): Column;
}

/** The name of the column that an expression merely reads, if that is all it does. */
export function plainColumn(expression: Expression): string | undefined {
  const first = expression[0];
  return expression.length === 1 && first.op === "column" ? first.name : undefined;
}

/** The columns that expressions read, each once. */
export function sourcesOf(expressions: readonly Expression[]): string[] {
  const names = new Set<string>();
  for (const expression of expressions) {
    for (const instruction of expression) if ("name" in instruction) names.add(instruction.name);
  }
  return [...names];
}

function needsLearning(instruction: Instruction): instruction is Scaling {
  return instruction.op === "scale" && Number.isNaN(instruction.center + instruction.scale);
}

export function isLearned(expression: Expression): boolean {
  return !expression.some(needsLearning);
}

/** `transform` of each value, in a new array. */
export function mapValues(values: Float64Array, transform: (value: number, row: number) => number): Float64Array {
  const mapped = allocate<Float64Array>(Float64Array, values.length);
  for (let row = 0; row < values.length; row++) mapped[row] = transform(values[row], row);
  return mapped;
}

function matches({ codes, levels }: CategoryColumn, { text, isExact }: Matching): Float64Array {
  const answers = levels.map((level) => Number(isExact ? level === text : labelKey(level) === labelKey(text)));
  const found = allocate<Float64Array>(Float64Array, codes.length);
  for (let row = 0; row < codes.length; row++) found[row] = codes[row] < 0 ? Number.NaN : answers[codes[row]];
  return found;
}

/** A constant stays one number on the stack. */
type Operand = Float64Array | number;

function applyUnary(operand: Operand, apply: (value: number) => number): Operand {
  return typeof operand === "number" ? apply(operand) : mapValues(operand, apply);
}

function applyBinary(left: Operand, right: Operand, apply: (left: number, right: number) => number): Operand {
  if (typeof right === "number") return applyUnary(left, (value) => apply(value, right));
  if (typeof left === "number") return mapValues(right, (value) => apply(left, value));
  return mapValues(left, (value, row) => apply(value, right[row]));
}

function execute(instruction: Instruction, stack: Operand[], source: ColumnSource): Operand {
  if (instruction.op === "column") return (source.stored(instruction.name) as NumericColumn).values;
  if (instruction.op === "constant") return instruction.value;
  if (instruction.op === "matches") return matches(source.stored(instruction.name) as CategoryColumn, instruction);
  const top = stack.pop() as Operand;
  if (instruction.op === "scale") return applyUnary(top, (value) => (value - instruction.center) / instruction.scale);
  const { op } = instruction;
  return isUnary(op) ? applyUnary(top, UNARY[op]) : applyBinary(stack.pop() as Operand, top, BINARY[op]);
}

function spread(operand: Operand, rowCount: number): Float64Array {
  return typeof operand === "number" ? allocate<Float64Array>(Float64Array, rowCount).fill(operand) : operand;
}

/** An expression's value in every row. A plain column comes back as the table's own array. */
export function evaluateExpression(expression: Expression, source: ColumnSource): Float64Array {
  const stack: Operand[] = [];
  for (const instruction of expression) stack.push(execute(instruction, stack, source));
  return spread(stack[0], source.rowCount);
}

/** As R's `scale`: the spread is the root mean square about the centre, whichever that is. */
function learnScaling(given: Scaling, values: Float64Array, rows: Int32Array): Scaling {
  const { count, mean, squares } = momentsOf(values, rows);
  const center = Number.isNaN(given.center) ? mean : given.center;
  const deviation = Math.sqrt((squares + count * (mean - center) ** 2) / Math.max(1, count - 1));
  return { op: "scale", center, scale: Number.isNaN(given.scale) ? deviation || 1 : given.scale };
}

/** The expression with every centre and scale in it, at any depth, learned from `rows`. */
export function learnExpression(expression: Expression, source: ColumnSource, rows: Int32Array): Expression {
  if (isLearned(expression)) return expression;
  const stack: Operand[] = [];
  return expression.map((given) => {
    const learned = needsLearning(given)
      ? learnScaling(given, spread(stack[stack.length - 1], source.rowCount), rows)
      : given;
    stack.push(execute(learned, stack, source));
    return learned;
  });
}
