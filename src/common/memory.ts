interface ArrayKind<Elements> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Elements;
  new (buffer: ArrayBufferLike): Elements;
}

/** Below this size a copy to a thread costs less than a shared allocation. */
const LEAST_SHARED_BYTES = 8192;

/** Browsers offer shared memory only to cross-origin isolated pages. */
export const canShareMemory: boolean = typeof SharedArrayBuffer === "function";

/** A zeroed array for data that threads will read, so that it is never copied. Threads must not rely on writes to it. */
export function allocate<Elements>(Kind: ArrayKind<Elements>, length: number): Elements {
  const bytes = length * Kind.BYTES_PER_ELEMENT;
  return canShareMemory && bytes >= LEAST_SHARED_BYTES ? new Kind(new SharedArrayBuffer(bytes)) : new Kind(length);
}

/** 0, 1, … up to `count` − 1. */
export function allRows(count: number): Int32Array {
  const rows = allocate<Int32Array>(Int32Array, count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** Whether `count` entries of `rows` from `start` on are consecutive rows. */
export function isRun(rows: Int32Array, start = 0, count = rows.length): boolean {
  const lead = rows[start] - start;
  for (let index = start + 1; index < start + count; index++) if (rows[index] !== lead + index) return false;
  return true;
}

/** `values[rows[0]]`, `values[rows[1]]`, … in an array of the same kind. */
export function gather<Values extends Float64Array | Int32Array>(values: Values, rows: ArrayLike<number>): Values {
  const picked = allocate(values.constructor as ArrayKind<Values>, rows.length);
  for (let index = 0; index < rows.length; index++) picked[index] = values[rows[index]];
  return picked;
}
