import { FoldwiseError, gather } from "../../common/index.ts";
import type { Context, Job } from "../../execution/index.ts";
import {
  createModel,
  type Fitted,
  familyFit,
  familyOf,
  fitPrepared,
  type LearnerSpec,
  type Prepared,
  type Training,
} from "../../learner/index.ts";
import { hashSeed } from "../../math/index.ts";
import { type Column, fromColumns, type Label } from "../../table/index.ts";
import { failureOf } from "../engine/forecast.ts";
import type { Scope } from "../engine/setting.ts";
import { chooseSpec } from "../tuning/tune.ts";
import { lacksClass, unidentifiedTerms } from "./levels.ts";
import { type Samples, sampleRows } from "./samples.ts";

/** What all refits share. */
export interface RefitWork {
  readonly spec: LearnerSpec;
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly structure: Scope["structure"];
  /** The preparation of the whole table. */
  readonly whole: Prepared;
  readonly fitted: Fitted;
  readonly terms: readonly NamedEstimate[];
  readonly samples: Samples;
}

/** The coefficients of some samples, sample after sample, and what went wrong in any of them. */
export interface Refits {
  readonly values: Float64Array;
  readonly failures: readonly string[];
  /** How many fits withheld a standard error that the whole fit has, as under separation. */
  readonly unstable: number;
}

/** One of a model's `coefficients`. */
export interface NamedEstimate {
  readonly term: string;
  readonly class?: Label;
  readonly estimate: number | null;
  readonly se?: number | null;
}

interface Refit {
  /** In the order of the work's `terms`. */
  readonly estimates: Float64Array;
  readonly isUnstable?: boolean;
}

const NO_ROWS = { source: "", bits: new Uint8Array(0) };

export function termName(coefficient: NamedEstimate): string {
  return coefficient.class === undefined ? coefficient.term : `${coefficient.class}: ${coefficient.term}`;
}

export function coefficientsOf(fitted: Fitted, training: Training): readonly NamedEstimate[] | undefined {
  const model = createModel({ ...fitted, trainedOn: NO_ROWS }, { training });
  return "coefficients" in model ? (model.coefficients as NamedEstimate[]) : undefined;
}

/** For each row of the table, its entry among the training rows, or −1 if the fit left it out. */
function entriesOfRows({ frame, rows }: Training): Int32Array {
  const entryOfRow = new Int32Array(frame.rowCount).fill(-1);
  for (let entry = 0; entry < rows.length; entry++) entryOfRow[rows[entry]] = entry;
  return entryOfRow;
}

/** How often a sample has each of the training rows. */
function countEntries(rows: Int32Array, entryOfRow: Int32Array, counts: Float64Array): Float64Array {
  counts.fill(0);
  for (let index = 0; index < rows.length; index++) {
    const entry = entryOfRow[rows[index]];
    if (entry >= 0) counts[entry]++;
  }
  return counts;
}

/** The training rows, each as often as it is counted. They stay in order, which is the quickest to read. */
function repeatEntries(training: Training, counts: Float64Array): Training {
  const entries = new Int32Array(counts.reduce((sum, count) => sum + count, 0));
  for (let entry = 0, next = 0; entry < counts.length; entry++) {
    for (let copy = 0; copy < counts[entry]; copy++) entries[next++] = entry;
  }
  const { rows, response, weights } = training;
  return {
    ...training,
    rows: gather(rows, entries),
    response: gather(response, entries),
    weights: weights && gather(weights, entries),
  };
}

/** Gives a sample's estimates by the quickest route that equals a whole refit. */
function refitter(work: RefitWork): (sample: number, context: Context) => Refit | Promise<Refit> {
  const { spec, whole, fitted, samples, structure } = work;
  const table = fromColumns(work.names, work.columns);
  const sharesFrame = whole.isDataFree && !spec.tuning;
  const shortcut = sharesFrame ? familyOf(spec).reweighted?.(familyFit(fitted), whole.training) : undefined;
  const entryOfRow = entriesOfRows(whole.training);
  const room = new Int32Array(samples.population.unitCount);
  const counts = new Float64Array(whole.training.rows.length);
  const positions = new Map(work.terms.map((term, position) => [termName(term), position]));
  const bareTerms = new Set(work.terms.map(({ term }) => term));

  const refit = async (sample: number, context: Context): Promise<Refit> => {
    const training = repeatEntries(whole.training, counts);
    if (lacksClass(training)) throw new FoldwiseError("too-little-data", "The resample lacks one of the classes.");
    const unidentified = unidentifiedTerms(training, bareTerms);
    const { winner, prepared } =
      sharesFrame && unidentified === undefined && training.rows.length > 0
        ? { winner: spec, prepared: { ...whole, training } }
        : await chooseSpec(spec, { table, rows: sampleRows(samples, sample), structure, seed: context.seed }, context, {
            isNested: true,
          });
    const refitted = await fitPrepared(winner, prepared, context, { brief: true });
    const estimates = new Float64Array(work.terms.length).fill(NaN);
    let isUnstable = false;
    for (const found of coefficientsOf(refitted, prepared.training) ?? []) {
      const position = positions.get(termName(found));
      if (position === undefined || found.estimate === null || unidentified?.has(found.term)) continue;
      estimates[position] = found.estimate;
      isUnstable ||= found.se === null && work.terms[position].se !== null;
    }
    return { estimates, isUnstable };
  };
  return (sample, context) => {
    countEntries(sampleRows(samples, sample, room), entryOfRow, counts);
    const estimates = shortcut?.(counts);
    return estimates ? { estimates } : refit(sample, { ...context, seed: hashSeed(context.seed, sample) });
  };
}

/** Refits a learner on a run of samples, from the first up to the second. */
export const refitJob: Job<RefitWork, readonly [number, number], Refits> = {
  name: "validation.bootstrap",
  start: (work) => {
    const refit = refitter(work);
    const width = work.terms.length;
    return async ([start, end], context) => {
      const values = new Float64Array((end - start) * width).fill(NaN);
      const failures: string[] = [];
      let unstable = 0;
      for (let sample = start; sample < end; sample++) {
        try {
          const { estimates, isUnstable } = await refit(sample, context);
          values.set(estimates, (sample - start) * width);
          if (isUnstable) unstable++;
        } catch (error) {
          failures.push(failureOf(error).message);
        }
        if (context.due()) await context.pause();
      }
      return { values, failures, unstable };
    };
  },
};
