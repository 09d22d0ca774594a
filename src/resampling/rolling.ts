import { allRows, counted, FoldwiseError } from "../common/index.ts";
import type { Population } from "./divide.ts";
import type { RollingOriginOptions } from "./plan.ts";
import type { Span, Spans } from "./resamples.ts";
import { membersOf, rowsOfUnits } from "./units.ts";

const DEFAULT_FOLDS = 5;
const MOST_SHRUNK_FOLDS = 20;

/** The lengths left out are those that make the last held-out period end with the last time. */
function lengthsFor(options: RollingOriginOptions, timeCount: number): Record<"initial" | "horizon" | "step", number> {
  const { initial, gap = 0, folds } = options;
  if (initial !== undefined) {
    const horizon = options.horizon ?? (folds ? Math.floor((timeCount - initial - gap) / folds) : 1);
    return { initial, horizon, step: options.step ?? horizon };
  }
  const count = folds ?? DEFAULT_FOLDS;
  const horizon = options.horizon ?? Math.floor(timeCount / (count + 1));
  const step = options.step ?? horizon;
  return { initial: timeCount - gap - horizon - (count - 1) * step, horizon, step };
}

/** Training and held-out periods over units that are in time order. */
export function rollForward(population: Population, options: RollingOriginOptions, mayShrink = false): Spans {
  const { rows, units } = population;
  const { gap = 0, window = Infinity, folds = Infinity } = options;
  const { initial, horizon, step } = lengthsFor(options, units.count);
  if (initial < 1 || horizon < 1 || initial + gap + horizon > units.count) {
    const fewer = Math.min(options.folds ?? DEFAULT_FOLDS, units.count) - 1;
    if (mayShrink && fewer > 0)
      return rollForward(population, { ...options, folds: Math.min(fewer, MOST_SHRUNK_FOLDS) }, true);
    const found = counted(units.count, options.time === undefined ? "row" : "distinct time");
    const advice = "Ask for fewer folds or shorter periods.";
    throw new FoldwiseError("too-little-data", `The periods of rollingOrigin do not fit in ${found}. ${advice}`);
  }
  const members = membersOf(units);
  const period = (from: number, to: number): Span => [members.starts[Math.max(0, from)], members.starts[to]];
  const spans = [];
  for (let origin = initial; origin + gap + horizon <= units.count && spans.length < folds; origin += step) {
    spans.push({ train: period(origin - window, origin), heldOut: period(origin + gap, origin + gap + horizon) });
  }
  return { kind: "spans", rows: rowsOfUnits(allRows(units.count), members, rows), spans };
}
