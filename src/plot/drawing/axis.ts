import { dateTicks, logTicks, numberTicks, type Tick } from "./ticks.ts";

export type Range = readonly [number, number];

/** Every axis is numeric. Categories stand at 0, 1, 2 and so on, so two may have the same name. */
export interface Axis {
  readonly label: string;
  readonly domain: Range;
  readonly scale?: "log" | "date" | "whole" | "percent";
  readonly names?: readonly string[];
  /** In place of round numbers. They are thinned out to fit. */
  readonly ticks?: readonly Tick[];
}

/** The least and the greatest finite number, or 0 and 1 if there is none. */
export function extent(...lists: readonly ArrayLike<number>[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (let index = 0; index < list.length; index++) {
      const value = list[index];
      if (value < low && value > -Infinity) low = value;
      if (value > high && value < Infinity) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 1];
}

/** A range with room at both ends, which also gives a single value some width. */
export function padded([low, high]: Range, share = 0.04): Range {
  const size = Math.max(-low, high);
  const room = high - low > 1e-12 * size ? (high - low) * share : size * 0.05 || 1;
  return [low - room, high + room];
}

export function numberAxis(label: string, ...lists: readonly ArrayLike<number>[]): Axis {
  return { label, domain: padded(extent(...lists)) };
}

export function wholeAxis(label: string, values: ArrayLike<number>): Axis {
  return { ...numberAxis(label, values), scale: "whole" };
}

export function logAxis(label: string, values: readonly number[]): Axis {
  const [low, high] = padded(extent(values.map(Math.log)));
  return { label: `${label} (log scale)`, domain: [Math.exp(low), Math.exp(high)], scale: "log" };
}

/** Starts at exactly zero, so that bars stand on the other axis. */
export function sizeAxis(label: string, ...lists: readonly ArrayLike<number>[]): Axis {
  const [low, high] = extent([0], ...lists);
  const [from, to] = padded([low, high]);
  return { label, domain: [low < 0 ? from : 0, to] };
}

export function rateAxis(label: string): Axis {
  return { label, domain: [-0.02, 1.02] };
}

export function categoryAxis(label: string, names: readonly string[]): Axis {
  return { label, domain: [-0.5, names.length - 0.5], names };
}

/** Categories from the top down. */
export function rowAxis(label: string, names: readonly string[]): Axis {
  return { label, domain: [names.length - 0.5, -0.5], names };
}

/** About `count` ticks, or for categories at most that many. */
export function ticksOf({ domain, scale, names, ticks }: Axis, count: number): Tick[] {
  const listed = ticks ?? names?.map((text, value) => ({ value, text }));
  if (listed) return listed.filter((_, index) => index % Math.ceil(listed.length / count) === 0);
  const [low, high] = extent(domain);
  if (scale === "log") return logTicks(low, high, count);
  if (scale === "date") return dateTicks(low, high, count);
  if (scale !== "percent") return numberTicks(low, high, count, scale === "whole");
  return numberTicks(100 * low, 100 * high, count).map(({ value, text }) => ({ value: value / 100, text: `${text}%` }));
}
