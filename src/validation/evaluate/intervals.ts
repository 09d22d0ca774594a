import { tQuantile, variance } from "../../math/index.ts";
import { exactInterval, type Interval, type Metric, type Scored, takeScored } from "../../metrics/index.ts";
import { acceleration, JACKKNIFE_BLOCKS, jackknifeInfluence } from "../bootstrap/influence.ts";
import { summarize } from "../bootstrap/intervals.ts";
import {
  deleteBlocks,
  drawSamples,
  LEAST_GROUPS,
  type Population,
  type Samples,
  sampleRows,
} from "../bootstrap/samples.ts";

/** A metric with its value on all of the rows. */
export interface Measured {
  readonly metric: Metric;
  readonly isBuiltIn: boolean;
  readonly value: number;
}

interface Setting {
  readonly scored: Scored;
  readonly population: Population;
  readonly level: number;
  readonly seed: number;
}

const RESAMPLES = 1000;
/** Past this many rows a score is near enough to normal, and a jackknife needs far fewer passes. */
const MOST_BOOTSTRAPPED_ROWS = 2000;
const JACKKNIFE_ROW_VISITS = 1_000_000;
const LEAST_BLOCKS = 20;

/** For each metric, where its value on all rows like these may lie. The model is taken as it is. */
export function metricIntervals(measured: readonly Measured[], setting: Setting): Interval[] {
  const { scored, population, level } = setting;
  const unknown = { lower: NaN, upper: NaN, level };
  const exact = measured.map(({ metric, isBuiltIn, value }) => {
    if (Number.isNaN(value) || population.unitCount < 2) return unknown;
    return isBuiltIn && !population.groups ? exactInterval(metric.name, scored, level) : undefined;
  });
  const others = measured.filter((_, index) => exact[index] === undefined);
  const hasFewGroups = population.groups !== undefined && population.unitCount < LEAST_GROUPS;
  const method =
    hasFewGroups || scored.actual.length > MOST_BOOTSTRAPPED_ROWS ? jackknifeIntervals : bootstrapIntervals;
  const resampled = others.length > 0 ? method(others, setting) : [];
  // Resampling cannot show the uncertainty of a score that never varies, such as a perfect AUC.
  const honest = resampled.map((interval) => (interval.lower < interval.upper ? interval : unknown));
  return measured.map((one, index) => exact[index] ?? honest[others.indexOf(one)]);
}

function replicate(measured: readonly Measured[], scored: Scored, samples: Samples): Float64Array[] {
  const replicates = measured.map(() => new Float64Array(samples.count));
  for (let index = 0; index < samples.count; index++) {
    const sample = takeScored(scored, sampleRows(samples, index));
    for (const [position, { metric }] of measured.entries()) replicates[position][index] = metric.score(sample);
  }
  return replicates;
}

function bootstrapIntervals(measured: readonly Measured[], { scored, population, level, seed }: Setting): Interval[] {
  const deletions = deleteBlocks(population, JACKKNIFE_BLOCKS, seed);
  const deleted = replicate(measured, scored, deletions);
  return replicate(measured, scored, drawSamples(population, RESAMPLES, seed)).map((values, index) => {
    const skew = acceleration(jackknifeInfluence(deletions, deleted[index]));
    return summarize(measured[index].value, values, skew, level).bca;
  });
}

function jackknifeIntervals(measured: readonly Measured[], { scored, population, level, seed }: Setting): Interval[] {
  const affordable = Math.max(LEAST_BLOCKS, Math.floor(JACKKNIFE_ROW_VISITS / scored.actual.length));
  const deletions = deleteBlocks(population, Math.min(JACKKNIFE_BLOCKS, affordable), seed);
  const degrees = deletions.count - 1;
  return replicate(measured, scored, deletions).map((values, index) => {
    const { metric, isBuiltIn, value } = measured[index];
    const reach = tQuantile((1 + level) / 2, degrees) * degrees * Math.sqrt(variance(values) / deletions.count);
    // No built-in error is below 0, and no built-in merit is above 1.
    const least = isBuiltIn && metric.direction === "minimize" ? 0 : -Infinity;
    const most = isBuiltIn && metric.direction === "maximize" ? 1 : Infinity;
    return { lower: Math.max(least, value - reach), upper: Math.min(most, value + reach), level };
  });
}
