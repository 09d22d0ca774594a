import { fillDesign } from "../../formula/index.ts";
import { BLOCK_ROWS } from "../../math/index.ts";
import type { Sample } from "../regression/index.ts";

/** The first 26 bits, whose products are exact (Dekker, 1971). */
function leadingHalf(value: number): number {
  const spread = 134217729 * value;
  return spread - (spread - value);
}

/** What rounding drops from a·b. */
function productError(a: number, b: number): number {
  const aHigh = leadingHalf(a);
  const bHigh = leadingHalf(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** Numbers in twice the precision: each is a double and what rounding dropped from it (Ogita, Rump and Oishi, 2005). */
export class ExactSums {
  readonly high: Float64Array;
  readonly low: Float64Array;

  constructor(count: number) {
    this.high = new Float64Array(count);
    this.low = new Float64Array(count);
  }

  set(index: number, high: number, low = 0): void {
    this.high[index] = high;
    this.low[index] = low;
  }

  /** Adds factor·(high + low). */
  add(index: number, factor: number, high: number, low = 0): void {
    const product = factor * high;
    const before = this.high[index];
    const sum = before + product;
    const added = sum - before;
    this.high[index] = sum;
    this.low[index] += before - (sum - added) + (product - added) + productError(factor, high) + factor * low;
  }

  total(index: number): number {
    return this.high[index] + this.low[index];
  }
}

/** What rounding dropped from `value`, if it is a whole power of `base`, and otherwise 0. */
function powerError(value: number, base: number): number {
  const exponent = Math.round(Math.log(Math.abs(value)) / Math.log(Math.abs(base)));
  if (!(exponent >= 2 && exponent <= 64)) return 0;
  let high = base;
  let low = 0;
  for (let power = 1; power < exponent; power++) {
    low = low * base + productError(high, base);
    high *= base;
  }
  const error = high - value + low;
  return Math.abs(error) <= exponent * Number.EPSILON * Math.abs(value) ? error : 0;
}

/** For each column the first that is computed from the same columns of the table, of which it may be a power. */
function firstRelatives({ design, frame }: Sample): number[] {
  const keys = design.columns.map(({ features }) =>
    JSON.stringify(features.map((k) => frame.layout.features[k].sources)),
  );
  return keys.map((key) => keys.indexOf(key));
}

/** Visits each row of the design, behind a 1. The rounding of its powers alone would cost a polynomial half its digits. */
export function forEachExactRow(sample: Sample, visit: (row: ExactSums, entry: number) => void): void {
  const { design, frame, rows } = sample;
  const stride = Math.min(BLOCK_ROWS, rows.length);
  const block = new Float64Array(design.width * stride);
  const relatives = firstRelatives(sample);
  const row = new ExactSums(design.width + 1);
  row.set(0, 1);
  for (let start = 0; start < rows.length; start += stride) {
    const count = Math.min(stride, rows.length - start);
    fillDesign(design, frame, rows, start, count, block, stride);
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < design.width; j++) {
        const value = block[j * stride + i];
        const mayBePower = relatives[j] < j && value !== 0;
        row.set(j + 1, value, mayBePower ? powerError(value, block[relatives[j] * stride + i]) : 0);
      }
      visit(row, start + i);
    }
  }
}
