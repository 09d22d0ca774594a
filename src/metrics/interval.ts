import * as v from "valibot";
import { formatNumber } from "../common/index.ts";

/** A confidence interval. */
export interface Interval {
  readonly lower: number;
  readonly upper: number;
  /** Such as 0.95. */
  readonly level: number;
}

/** For an option that takes a confidence level. */
export function levelOption(): v.GenericSchema<unknown, number> {
  const accepts = (value: unknown): boolean => typeof value === "number" && value > 0 && value < 1;
  return v.custom<number>(accepts, "a number between 0 and 1, such as 0.95");
}

/** "95%". */
export function formatLevel(level: number): string {
  return `${formatNumber(100 * level, 6)}%`;
}

/** "2.5 to 3.1". */
export function formatInterval({ lower, upper }: Interval): string {
  return `${formatNumber(lower)} to ${formatNumber(upper)}`;
}
