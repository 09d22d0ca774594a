import { type Cells, DATE } from "../cells/cells.ts";
import { calendarDays, withTime } from "../cells/dates.ts";
import type { Block } from "./scanner.ts";

const ZERO_BYTE = 48;
const DASH_BYTE = 45;
const DATE_LENGTH = "2024-01-31".length;
const ISO_TIME = /[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?/y;
const MILLISECONDS_END = "2024-01-31T12:00:00.000".length;

/** NaN unless all are digits. */
function digitsAt(bytes: Uint8Array, start: number, count: number): number {
  let value = 0;
  for (let position = start; position < start + count; position++) {
    const digit = bytes[position] - ZERO_BYTE;
    value = digit >>> 0 <= 9 ? value * 10 + digit : NaN;
  }
  return value;
}

/** The shortcut for ISO dates and times, of which a log has millions. False for what it leaves to the full rules. */
export function scanDate({ text, bytes }: Block, start: number, end: number, cells: Cells, row: number): boolean {
  if (end - start < DATE_LENGTH || bytes[start + 4] !== DASH_BYTE || bytes[start + 7] !== DASH_BYTE) return false;
  let days = calendarDays(digitsAt(bytes, start, 4), digitsAt(bytes, start + 5, 2), digitsAt(bytes, start + 8, 2));
  if (end - start > DATE_LENGTH) {
    ISO_TIME.lastIndex = start + DATE_LENGTH;
    if (!ISO_TIME.test(text) || ISO_TIME.lastIndex !== end) return false;
    const minutes = digitsAt(bytes, start + 11, 2) * 60 + digitsAt(bytes, start + 14, 2);
    const milliseconds = end - start >= MILLISECONDS_END ? digitsAt(bytes, start + 20, 3) : 0;
    days = withTime(days, (minutes * 60 + digitsAt(bytes, start + 17, 2)) * 1000 + milliseconds);
  }
  if (Number.isNaN(days)) return false;
  cells.values[row] = days;
  cells.forms[row] = DATE;
  return true;
}
