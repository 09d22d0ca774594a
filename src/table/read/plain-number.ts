import { type Cells, COMMA, MOST_DECIMALS, NUMBER, POINT } from "../cells/cells.ts";
import type { Scanner } from "./scanner.ts";

const PLUS_BYTE = 43;
const COMMA_BYTE = 44;
const MINUS_BYTE = 45;
const POINT_BYTE = 46;
const ZERO_BYTE = 48;
const LOWER_E_BYTE = 101;
const LOWER_CASE_BIT = 32;

/** The powers of ten that a double holds exactly. */
const POWERS = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
];
const MOST_EXACT_POWER = 22;
const EXACT_BELOW = 2 ** 53;
const HALVES = 2 ** 27 + 1;

/**
 * (digits + residue) / power, correctly rounded, or NaN when too near a tie to tell.
 * Dekker's (1971) exact product gives the remainder of the first division.
 */
function divideExactly(digits: number, residue: number, power: number): number {
  const quotient = digits / power;
  const quotientHigh = quotient * HALVES - (quotient * HALVES - quotient);
  const powerHigh = power * HALVES - (power * HALVES - power);
  const quotientLow = quotient - quotientHigh;
  const powerLow = power - powerHigh;
  const product = quotient * power;
  const lost =
    quotientHigh * powerHigh - product + quotientHigh * powerLow + quotientLow * powerHigh + quotientLow * powerLow;
  const correction = (digits - product - lost + residue) / power;
  const value = quotient + correction * (1 + 1e-9);
  return value === quotient + correction * (1 - 1e-9) ? value : NaN;
}

/** digits × 10^exponent where one division will not do, or NaN if that takes more than doubles. `lowBits` is the digits modulo 2³². */
function scale(digits: number, lowBits: number, exponent: number): number {
  if (Math.abs(exponent) > MOST_EXACT_POWER) return NaN;
  if (digits < EXACT_BELOW) return digits * POWERS[exponent];
  return digits < 1e21 && exponent <= 0
    ? divideExactly(digits, (lowBits - (digits | 0)) | 0, POWERS[0 - exponent])
    : NaN;
}

/** The value of the four digits at `position`, or −1. A byte is a digit when its excess over "0", plus 6, is under 16. */
function fourDigits(view: DataView, position: number): number {
  const excess = view.getInt32(position, true) ^ 0x30303030;
  if (((excess | (excess + 0x06060606)) & 0xf0f0f0f0) !== 0) return -1;
  const pairs = (Math.imul(excess, 10) + (excess >>> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >>> 16);
}

/** A digit's value, or more than 9 for any other byte. */
function digitAt(bytes: Uint8Array, position: number): number {
  return bytes[position] ^ ZERO_BYTE;
}

/**
 * The shortcut for the cells of most files. Stores numbers such as `-12.5` and `1e-3` from `from` on, one in each of
 * `columns` from `field` on, for as long as separators join them. Returns their count, and leaves the span of the last in
 * `scanner.numberStart` and `numberEnd`. Whatever it declines is held as text, and read by the full rules.
 * It is one loop because a call for each cell costs a fifth of the time of reading a file.
 */
export function scanNumbers(
  scanner: Scanner,
  from: number,
  allowsComma: boolean,
  columns: readonly (Cells | undefined)[],
  field: number,
  row: number,
): number {
  const { bytes, view, separator } = scanner;
  let count = 0;
  for (let start = from; field + count < columns.length; ) {
    const cells = columns[field + count];
    if (cells === undefined) break;
    // Signs come at random, so no branch depends on them.
    const minusCount = +(bytes[start] === MINUS_BYTE);
    const first = start + minusCount;
    let position = first + 1;
    let digits = digitAt(bytes, first);
    if (digits > 9) return count;
    for (let digit = digitAt(bytes, position); digit <= 9; digit = digitAt(bytes, ++position))
      digits = digits * 10 + digit;
    if ((position > first + 1 && bytes[first] === ZERO_BYTE) || digits >= EXACT_BELOW) return count;
    let lowBits = digits | 0;
    let form = NUMBER;
    let decimals = 0;
    if (bytes[position] === POINT_BYTE || (bytes[position] === COMMA_BYTE && allowsComma)) {
      form = bytes[position++] === POINT_BYTE ? POINT : COMMA;
      const fraction = position;
      for (let four = fourDigits(view, position); four >= 0; four = fourDigits(view, position)) {
        digits = digits * 10_000 + four;
        lowBits = (Math.imul(lowBits, 10_000) + four) | 0;
        position += 4;
      }
      for (let digit = digitAt(bytes, position); digit <= 9; digit = digitAt(bytes, ++position)) {
        digits = digits * 10 + digit;
        lowBits = (Math.imul(lowBits, 10) + digit) | 0;
      }
      decimals = position - fraction;
      if (decimals === 0 || decimals > MOST_DECIMALS) return count;
    }
    let exponent = 0 - decimals;
    if ((bytes[position] | LOWER_CASE_BIT) === LOWER_E_BYTE) {
      // With no sign, as in 12E4, it may be a code whose spelling matters.
      const sign = bytes[position + 1];
      if ((sign !== MINUS_BYTE && sign !== PLUS_BYTE) || digitAt(bytes, position + 2) > 9) return count;
      let power = 0;
      for (position += 2; digitAt(bytes, position) <= 9; position++) power = power * 10 + digitAt(bytes, position);
      exponent = sign === MINUS_BYTE ? exponent - power : exponent + power;
    } else form += decimals;
    // Each way stores for itself: were they to meet in one variable, every value would be boxed.
    const { values } = cells;
    const signum = 1 - 2 * minusCount;
    if (digits < EXACT_BELOW && exponent <= 0 && exponent >= -MOST_EXACT_POWER)
      values[row] = (signum * digits) / POWERS[0 - exponent];
    else {
      values[row] = signum * scale(digits, lowBits, exponent);
      if (Number.isNaN(values[row])) values[row] = Number(scanner.text.slice(start, position).replace(",", "."));
    }
    cells.forms[row] = form;
    count++;
    scanner.numberStart = start;
    scanner.numberEnd = position;
    if (bytes[position] !== separator) break;
    start = position + 1;
  }
  return count;
}
