import { allocate, counted, FoldwiseError, formatCount } from "../common/index.ts";
import type { Design } from "./design.ts";
import { type Frame, UNSEEN } from "./frame.ts";
import { MOST_CELLS } from "./limits.ts";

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

/** Whether the block's rows follow one another, so that a numeric column is one memory copy. */
function isRun({ rows, start, count }: Block): boolean {
  for (let index = 1; index < count; index++) if (rows[start + index] !== rows[start] + index) return false;
  return count >= 64;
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
  const isContiguous = isRun(block);
  for (let column = 0; column < design.width; column++) {
    const { features, levels } = design.columns[column];
    const at = column * stride;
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
