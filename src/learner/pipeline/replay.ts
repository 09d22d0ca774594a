import { allRows } from "../../common/index.ts";
import {
  codeColumn,
  encoderOf,
  type Frame,
  levelTotals,
  operandColumn,
  UNSEEN,
  withoutInfinities,
} from "../../formula/index.ts";
import { applyStep } from "../../steps/index.ts";
import { asTable, conform, fromColumns, type Label, type TableLike } from "../../table/index.ts";
import type { Pipeline } from "./recipe.ts";
import { undoTransformation } from "./target.ts";

const encoders = new WeakMap<Pipeline, ReturnType<typeof encoderOf>>();

function encode(pipeline: Pipeline, data: TableLike): Frame {
  let encoder = encoders.get(pipeline);
  if (!encoder) {
    encoder = encoderOf(
      pipeline.encoding,
      pipeline.inputs.map(({ name }) => name),
    );
    encoders.set(pipeline, encoder);
  }
  return encoder(conform(data, pipeline.inputs), Array.isArray(data) ? data.length : asTable(data).rowCount);
}

/** New rows through the encoding and the steps, just as the training rows went. */
export function replay(pipeline: Pipeline, data: TableLike): Frame {
  let frame = encode(pipeline, data);
  for (const step of pipeline.steps) frame = applyStep(step, frame);
  return frame;
}

/** From the formula's scale to the user's: `exp` for a response `log(y)`. NaN where there is no finite answer. */
export function toResponseScale({ inverse }: Pipeline, values: Float64Array): Float64Array {
  return inverse ? withoutInfinities(undoTransformation(inverse, values)) : values;
}

interface UnseenCount {
  readonly column: string;
  readonly level: Label;
  readonly count: number;
}

function countUnseen(pipeline: Pipeline, data: TableLike, name: string, rows: Int32Array): UnseenCount[] {
  const variable = pipeline.encoding.variables.find((candidate) => candidate.name === name);
  if (variable?.coding.kind !== "levels") return [];
  const { inputs } = pipeline;
  const [operand] = variable.operands;
  const source = fromColumns(
    inputs.map((input) => input.name),
    conform(data, inputs),
  );
  const { codes, levels } = codeColumn(operandColumn(operand, variable.coding.type, source));
  const counts = levelTotals(codes, levels.length, rows);
  const column = operand.length === 1 && operand[0].op === "column" ? operand[0].name : name;
  return levels.flatMap((level, code) => (counts[code] > 0 ? { column, level, count: counts[code] } : []));
}

/** The levels in `rows` of `data`, or in all, that the training rows lacked. `frame` is that of `data`. */
export function unseenLevels(pipeline: Pipeline, data: TableLike, frame: Frame, rows?: Int32Array): UnseenCount[] {
  let found: UnseenCount[] = [];
  for (let feature = 0; feature < frame.values.length; feature++) {
    const codes = frame.values[feature];
    if (!(codes instanceof Int32Array && codes.includes(UNSEEN))) continue;
    const unseenRows = (rows ?? allRows(frame.rowCount)).filter((row) => codes[row] === UNSEEN);
    if (unseenRows.length === 0) continue;
    found = found.concat(countUnseen(pipeline, data, frame.layout.features[feature].variable, unseenRows));
  }
  return found;
}
