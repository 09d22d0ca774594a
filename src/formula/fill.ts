import { allocate, counted, FoldwiseError, formatCount, isRun } from "../common/index.ts";
import type { Design } from "./design.ts";
import { type Frame, UNSEEN } from "./frame.ts";
import { MOST_CELLS } from "./limits.ts";

/** From this many rows on, it pays to copy a numeric column in one run, or else four columns together. */
const LEAST_LONG_BLOCK = 64;

/** Some rows of a frame, and where their values go. */
interface Block {
  readonly rows: Int32Array;
  readonly start: number;
  readonly count: number;
  readonly out: Float64Array;
}

function copyNumbers({ rows, start, count, out }: Block, at: number, values: Float64Array): void {
  for (let index = 0; index < count; index++) out[at + index] = values[rows[start + index]];
}

/** Scattered rows keep a thread waiting for memory, and it waits for four columns hardly longer than for one. */
function copyFourColumns(
  { rows, start, count, out }: Block,
  at: number,
  stride: number,
  columns: Float64Array[],
): void {
  const [first, second, third, fourth] = columns;
  for (let index = 0; index < count; index++) {
    const row = rows[start + index];
    out[at + index] = first[row];
    out[at + stride + index] = second[row];
    out[at + 2 * stride + index] = third[row];
    out[at + 3 * stride + index] = fourth[row];
  }
}

/** The values of the design's four columns from `first` on, if each is a numeric feature as it stands. */
function fourPlainColumns({ columns, width }: Design, frame: Frame, first: number): Float64Array[] | undefined {
  if (first + 4 > width) return undefined;
  const plain: Float64Array[] = [];
  for (let column = first; column < first + 4; column++) {
    const { features, levels } = columns[column];
    if (features.length !== 1 || levels[0] >= 0) return undefined;
    plain.push(frame.values[features[0]] as Float64Array);
  }
  return plain;
}

function multiplyNumbers({ rows, start, count, out }: Block, at: number, values: Float64Array): void {
  for (let index = 0; index < count; index++) out[at + index] *= values[rows[start + index]];
}

function indicator(code: number, level: number, share: number): number {
  if (code >= 0) return +(code === level);
  return code === UNSEEN ? share : Number.NaN;
}

function copyIndicator(
  { rows, start, count, out }: Block,
  at: number,
  codes: Int32Array,
  level: number,
  share: number,
): void {
  for (let index = 0; index < count; index++) out[at + index] = indicator(codes[rows[start + index]], level, share);
}

function multiplyIndicator(
  { rows, start, count, out }: Block,
  at: number,
  codes: Int32Array,
  level: number,
  share: number,
): void {
  for (let index = 0; index < count; index++) out[at + index] *= indicator(codes[rows[start + index]], level, share);
}

/**
 * Writes the design's values for `rows[start]` … `rows[start + count − 1]` to `out[column * stride + i]`.
 * A missing value gives NaN, and an unseen level gives each indicator its level's share.
 */
export function fillDesign(
  design: Design,
  frame: Frame,
  rows: Int32Array,
  start: number,
  count: number,
  out: Float64Array,
  stride: number,
): void {
  const block = { rows, start, count, out };
  const isLong = count >= LEAST_LONG_BLOCK;
  const isContiguous = isLong && isRun(rows, start, count);
  for (let column = 0; column < design.width; column++) {
    const { features, levels } = design.columns[column];
    const at = column * stride;
    const four = isLong && !isContiguous && fourPlainColumns(design, frame, column);
    if (four) {
      copyFourColumns(block, at, stride, four);
      column += 3;
      continue;
    }
    for (let factor = 0; factor < features.length; factor++) {
      const feature = design.layout.features[features[factor]];
      const values = frame.values[features[factor]];
      if (feature.kind === "categorical") {
        const write = factor === 0 ? copyIndicator : multiplyIndicator;
        write(block, at, values as Int32Array, levels[factor], feature.shares[levels[factor]]);
      } else if (factor > 0) multiplyNumbers(block, at, values as Float64Array);
      else if (isContiguous) out.set(values.subarray(rows[start], rows[start] + count), at);
      else copyNumbers(block, at, values as Float64Array);
    }
  }
}

/** Refuses a matrix too large to hold, before any of it is allocated. */
export function checkCells(what: string, rowCount: number, width: number): void {
  if (rowCount * width <= MOST_CELLS) return;
  const size = `${counted(rowCount, "row")} by ${counted(width, "column")}`;
  const remedy = "Use fewer terms or levels, or fewer rows.";
  throw new FoldwiseError(
    "limit-exceeded",
    `${what} would be ${size}, past the limit of ${formatCount(MOST_CELLS)} numbers. ${remedy}`,
  );
}

/** The whole design matrix of `rows`, column after column. */
export function designMatrix(design: Design, frame: Frame, rows: Int32Array): Float64Array {
  checkCells("The design matrix", rows.length, design.width);
  const matrix = allocate<Float64Array>(Float64Array, rows.length * design.width);
  fillDesign(design, frame, rows, 0, rows.length, matrix, rows.length);
  return matrix;
}
