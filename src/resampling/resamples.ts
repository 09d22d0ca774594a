import { allocate, FoldwiseError, formatCount } from "../common/index.ts";

/** Every row is held out once in each repeat. */
export interface Partitions {
  readonly kind: "partitions";
  readonly rows: Int32Array;
  readonly foldCount: number;
  /** For each repeat, the fold of each entry of `rows`. No fold is empty. */
  readonly repeats: readonly Int32Array[];
}

/** From a start up to an end. */
export type Span = readonly [number, number];

/** Each resample is two spans of one list of rows, so that overlapping periods take no extra room. */
export interface Spans {
  readonly kind: "spans";
  readonly rows: Int32Array;
  readonly spans: readonly { readonly train: Span; readonly heldOut: Span }[];
}

/** A plan resolved to row indices, as compact plain data. */
export type Resamples = Partitions | Spans;

/** The rows of one resample. */
export interface Resample {
  readonly train: Int32Array;
  readonly heldOut: Int32Array;
}

const MOST_INDICES = 250_000_000;

/** Refuses a plan whose lists of rows would not fit in memory. */
export function checkIndexCount(count: number): void {
  if (count <= MOST_INDICES) return;
  const problem = `This resampling lists ${formatCount(count)} rows in all, and the limit is ${formatCount(MOST_INDICES)}.`;
  throw new FoldwiseError("limit-exceeded", `${problem} Use fewer repeats.`);
}

export function resampleCount(resamples: Resamples): number {
  return resamples.kind === "spans" ? resamples.spans.length : resamples.foldCount * resamples.repeats.length;
}

/** The rows of one resample, made on demand: leave-one-out would otherwise hold n² indices. */
export function resampleAt(resamples: Resamples, index: number): Resample {
  const { rows } = resamples;
  if (resamples.kind === "spans") {
    const { train, heldOut } = resamples.spans[index];
    return { train: joinRows([rows.subarray(...train)]), heldOut: joinRows([rows.subarray(...heldOut)]) };
  }
  const foldOfRow = resamples.repeats[Math.floor(index / resamples.foldCount)];
  const fold = index % resamples.foldCount;
  let size = 0;
  for (let position = 0; position < rows.length; position++) if (foldOfRow[position] === fold) size++;
  const train = allocate<Int32Array>(Int32Array, rows.length - size);
  const heldOut = allocate<Int32Array>(Int32Array, size);
  for (let position = 0, held = 0; position < rows.length; position++) {
    if (foldOfRow[position] === fold) heldOut[held++] = rows[position];
    else train[position - held] = rows[position];
  }
  return { train, heldOut };
}

export function joinRows(lists: readonly Int32Array[]): Int32Array {
  const length = lists.reduce((sum, list) => sum + list.length, 0);
  checkIndexCount(length);
  const joined = allocate<Int32Array>(Int32Array, length);
  let next = 0;
  for (const list of lists) {
    joined.set(list, next);
    next += list.length;
  }
  return joined;
}

/** Resamples from their lists of rows. */
export function listedResamples(list: readonly Resample[]): Spans {
  let end = 0;
  const spanOf = ({ length }: Int32Array): Span => {
    end += length;
    return [end - length, end];
  };
  const spans = list.map(({ train, heldOut }) => ({ train: spanOf(train), heldOut: spanOf(heldOut) }));
  return { kind: "spans", rows: joinRows(list.flatMap(({ train, heldOut }) => [train, heldOut])), spans };
}
