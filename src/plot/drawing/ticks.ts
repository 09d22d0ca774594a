import { formatCount } from "../../common/index.ts";
import { cellAt, cellText } from "../../table/index.ts";

export interface Tick {
  readonly value: number;
  readonly text: string;
}

/** The step of 1, 2 or 5 times a power of ten that comes nearest to cutting `span` into `count`. */
export function roundStep(span: number, count: number): number {
  const power = 10 ** Math.floor(Math.log10(span / count));
  const ratio = span / count / power;
  return power * (ratio > 7.1 ? 10 : ratio > 3.2 ? 5 : ratio > 1.4 ? 2 : 1);
}

function multiples(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
}

function tickText(value: number, largest: number, decimals?: number): string {
  if (value === 0) return "0";
  const exponential = value.toExponential().replace("e+", "e");
  const isExtreme = largest >= 1e7 || largest < 1e-4;
  // Four digits go without a comma, since they may be years.
  const plain = decimals ? value.toFixed(decimals) : largest >= 1e4 ? formatCount(value) : String(value);
  return (isExtreme && exponential.length <= 8 ? exponential : plain).replaceAll("-", "−");
}

export function numberTicks(low: number, high: number, count: number, isWhole = false): Tick[] {
  const step = Math.max(roundStep(high - low, count), Number(isWhole));
  const decimals = Math.min(20, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  return multiples(low, high, step).map((value) => ({ value, text: tickText(value, Math.max(-low, high), decimals) }));
}

export function logTicks(low: number, high: number, count: number): Tick[] {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  if (to - from < 1) return numberTicks(low, high, count);
  const powers = multiples(Math.floor(from), to, Math.ceil((to - from) / count));
  const leads = 2.5 * (to - from) <= count ? [1, 2, 5] : 1.5 * (to - from) <= count ? [1, 3] : [1];
  return powers
    .flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)))
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, text: tickText(value, value) }));
}

function dateOf(days: number): Date {
  return cellAt({ type: "date", values: Float64Array.of(days) }, 0) as Date;
}

export function dateText(days: number): string {
  return cellText(dateOf(days)).replace(/T(\d\d:\d\d)(:00)?(.*)Z/, " $1$3");
}

/** For days since 1970: at whole years, months, days, hours or minutes. */
export function dateTicks(low: number, high: number, count: number): Tick[] {
  const days = (high - low) / count;
  if (days < 20) {
    const minutes = [1, 5, 15, 60, 180, 360, 720].find((step) => step >= days * 1440);
    const step = minutes === undefined ? Math.max(1, roundStep(high - low, count)) : minutes / 1440;
    return multiples(low, high, step).map((value) => ({ value, text: dateText(value) }));
  }
  const monthOf = (date: Date): number => date.getUTCFullYear() * 12 + date.getUTCMonth();
  const step = [1, 2, 3, 6].find((months) => months >= days / 40) ?? 12 * Math.max(1, roundStep(days / 365, 1));
  return multiples(monthOf(dateOf(low)) + 1, monthOf(dateOf(high)), step).map((month) => {
    const value = new Date(0).setUTCFullYear(0, month) / dateOf(1).getTime();
    return { value, text: dateText(value).slice(0, step < 12 ? -3 : -6) };
  });
}
