import { allRows, gather } from "../../common/index.ts";
import {
  columnMeans,
  type Decomposition,
  decompose,
  type Passes,
  type Sample,
  subsample,
} from "../regression/index.ts";
import { type Baseline, baselineOf } from "./baseline.ts";
import { distributions } from "./distributions.ts";
import { maximizeFirth } from "./firth.ts";
import { evaluate, firstIterate, type Maximum, maximize } from "./newton.ts";
import type { Likelihood } from "./row-terms.ts";
import { diagnoseSeparation } from "./separation.ts";

/** A maximum of the likelihood, with what it takes to read it. */
export interface Estimate {
  /** With the basis that the maximum's coefficients are in. */
  readonly likelihood: Likelihood;
  readonly maximum: Maximum;
  readonly baseline: Baseline;
  /** After a start from some of the rows, it is theirs, and serves only to tell that no column is aliased. */
  readonly decomposition: Decomposition;
  readonly centres: Float64Array;
  readonly separated: readonly number[];
}

/** Below this the iterations are R's own, and so are the last digits. */
const LEAST_ROWS_FOR_PILOT = 40_000;
const LEAST_PILOT_ROWS = 1000;
const LEAST_PILOT_ROWS_PER_COEFFICIENT = 30;
const LEAST_PILOT_ROWS_PER_LEVEL = 5;
const PILOT_SHARE = 8;
/** Neighbouring rows are read much faster than scattered ones. */
const PILOT_RUN = 128;

export function decomposeDesign({ sample }: Likelihood): Passes<Decomposition> {
  return decompose(sample, { judgesResponse: false });
}

function* estimateFromGuess(plain: Likelihood, decomposition: Decomposition): Passes<Estimate> {
  const likelihood = decomposition.isWellConditioned ? plain : { ...plain, basis: decomposition.basis };
  const baseline = baselineOf(likelihood);
  const maximum = yield* maximize(likelihood, yield* firstIterate(likelihood, baseline), baseline);
  const canSeparate = !distributions[likelihood.family].hasDispersion;
  const diagnosed = canSeparate
    ? yield* diagnoseSeparation(likelihood, decomposition, maximum)
    : { maximum, separated: [] };
  return { likelihood, baseline, decomposition, centres: columnMeans(decomposition), ...diagnosed };
}

/** The sample on a frame of its own rows, which each pass then reads in one run. */
function compact(sample: Sample): Sample {
  const { frame, rows } = sample;
  const values = frame.values.map((column) => gather(column, rows));
  const offset = frame.offset && gather(frame.offset, rows);
  return { ...sample, frame: { ...frame, rowCount: rows.length, values, offset }, rows: allRows(rows.length) };
}

/** Such a level would be aliased or separated, which is costly to find out by fitting. */
function hasRareLevel({ frame, factors }: Sample): boolean {
  return factors.some(({ feature, coordinates }) => {
    const counts = new Int32Array(coordinates.length);
    for (const code of frame.values[feature]) counts[code]++;
    return counts.some((count) => count < LEAST_PILOT_ROWS_PER_LEVEL);
  });
}

/** The fit to an eighth of a large sample. What has full rank and no separation there has neither fault in the whole. */
function* pilotFit(likelihood: Likelihood): Passes<Estimate | undefined> {
  const { sample, outputs, family, link } = likelihood;
  const count = Math.floor(sample.rows.length / (PILOT_SHARE * PILOT_RUN)) * PILOT_RUN;
  const isLarge =
    count >= Math.max(LEAST_PILOT_ROWS, LEAST_PILOT_ROWS_PER_COEFFICIENT * outputs * sample.shifts.length);
  if (!isLarge || link !== distributions[family].links[0] || distributions[family].hasDispersion) return undefined;
  const entries = new Int32Array(count);
  for (let index = 0; index < count; index++)
    entries[index] = index * PILOT_SHARE - (index % PILOT_RUN) * (PILOT_SHARE - 1);
  const smaller = { ...likelihood, sample: compact(subsample(sample, entries)) };
  if (hasRareLevel(smaller.sample) || !baselineOf(smaller).eta.every(Number.isFinite)) return undefined;
  const pilot = yield* estimate(smaller, true);
  const isSound = pilot.maximum.converged && pilot.separated.length === 0 && pilot.decomposition.isWellConditioned;
  return isSound ? pilot : undefined;
}

/** The maximum-likelihood fit. A large one starts from a pilot's, which leaves two or three passes over all the rows. */
export function* estimate(likelihood: Likelihood, isPilot = false): Passes<Estimate> {
  const pilot =
    isPilot || likelihood.sample.rows.length >= LEAST_ROWS_FOR_PILOT ? yield* pilotFit(likelihood) : undefined;
  const first = pilot && (yield* evaluate({ ...likelihood, withTotals: true }, pilot.maximum.coefficients));
  if (!pilot || !first) return yield* estimateFromGuess(likelihood, yield* decomposeDesign(likelihood));
  const baseline = baselineOf(likelihood);
  const maximum = yield* maximize(likelihood, first, baseline, true);
  const centres = likelihood.sample.shifts.map((shift, j) => shift + first.totals[j] / first.totals[0]).slice(1);
  return { ...pilot, likelihood, maximum, baseline, centres };
}

export function* estimateFirth(plain: Likelihood): Passes<Estimate> {
  const decomposition = yield* decomposeDesign(plain);
  const likelihood = { ...plain, basis: decomposition.basis };
  const maximum = yield* maximizeFirth(likelihood, decomposition);
  return {
    likelihood,
    maximum,
    baseline: baselineOf(plain),
    decomposition,
    centres: columnMeans(decomposition),
    separated: [],
  };
}
