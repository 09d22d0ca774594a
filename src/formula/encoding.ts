import type { Column, ColumnType, Label } from "../table/index.ts";
import { type ColumnSource, type Expression, evaluateExpression, mapValues, plainColumn } from "./expression.ts";
import type { Frame, Layout } from "./frame.ts";
import { levelCoder } from "./levels.ts";
import { withoutInfinities } from "./numbers.ts";
import { type Polynomial, polynomialColumns } from "./polynomial.ts";
import { type Spline, splineColumns } from "./spline.ts";

export type NumericCoding = { readonly kind: "number" } | Polynomial | Spline;

/** Codes are positions in `levels`. `type` is that of the operand. */
export interface LevelCoding {
  readonly kind: "levels";
  readonly type: ColumnType;
  readonly levels: readonly Label[];
}

/** How one variable of the formula becomes features. Only a polynomial has more than one operand. */
export interface EncodedVariable {
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly coding: NumericCoding | LevelCoding;
}

/** All that was learned between a table and its frame, as plain data. The features follow the order of `variables`. */
export interface Encoding {
  readonly variables: readonly EncodedVariable[];
  /** Their sum is the frame's offset. */
  readonly offsets: readonly Expression[];
  readonly layout: Layout;
}

/** An expression's values as a column of the given type. */
export function operandColumn(operand: Expression, type: ColumnType, source: ColumnSource): Column {
  const name = plainColumn(operand);
  if (name !== undefined) return source.stored(name);
  return { type: type === "boolean" ? type : "number", values: evaluateExpression(operand, source) };
}

export function numericColumns(coding: NumericCoding, operands: Float64Array[]): Float64Array[] {
  if (coding.kind === "polynomial") return polynomialColumns(coding, operands);
  return coding.kind === "spline" ? splineColumns(coding, operands[0]) : operands;
}

export function sumOfOffsets(offsets: readonly Float64Array[]): Float64Array | undefined {
  if (offsets.length === 0) return undefined;
  return withoutInfinities(offsets.reduce((sum, next) => mapValues(sum, (value, row) => value + next[row])));
}

/** New rows under the training types, in the order of the encoder's inputs. */
class Inputs implements ColumnSource {
  readonly columns: readonly Column[];
  readonly rowCount: number;
  private readonly positions: ReadonlyMap<string, number>;

  constructor(columns: readonly Column[], rowCount: number, positions: ReadonlyMap<string, number>) {
    this.columns = columns;
    this.rowCount = rowCount;
    this.positions = positions;
  }

  stored(name: string): Column {
    return this.columns[this.positions.get(name) as number];
  }
}

type VariableEncoder = (inputs: Inputs, values: (Float64Array | Int32Array)[]) => void;

function variableEncoder({ operands, coding }: EncodedVariable, positions: Map<string, number>): VariableEncoder {
  if (coding.kind === "levels") {
    const code = levelCoder(coding.levels);
    return (inputs, values) => values.push(code(operandColumn(operands[0], coding.type, inputs)));
  }
  const name = plainColumn(operands[0]);
  if (coding.kind === "number" && name !== undefined) {
    const position = positions.get(name) as number;
    return ({ columns }, values) =>
      values.push(withoutInfinities((columns[position] as { values: Float64Array }).values));
  }
  return (inputs, values) => {
    const evaluated = operands.map((operand) => evaluateExpression(operand, inputs));
    for (const column of numericColumns(coding, evaluated)) values.push(withoutInfinities(column));
  };
}

/** Turns the columns named by `names`, in that order, into a frame. An infinite value counts as missing. */
export function encoderOf(
  { variables, offsets, layout }: Encoding,
  names: readonly string[],
): (columns: readonly Column[], rowCount: number) => Frame {
  const positions = new Map(names.map((name, position) => [name, position]));
  const encoders = variables.map((variable) => variableEncoder(variable, positions));
  return (columns, rowCount) => {
    const inputs = new Inputs(columns, rowCount, positions);
    const values: (Float64Array | Int32Array)[] = [];
    for (const encode of encoders) encode(inputs, values);
    const offset = sumOfOffsets(offsets.map((expression) => evaluateExpression(expression, inputs)));
    return { layout, rowCount, values, offset };
  };
}
