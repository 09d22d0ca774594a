import { FoldwiseError, gather } from "../../common/index.ts";
import type { Context, Job } from "../../execution/index.ts";
import { createModel, fitPrepared, type LearnerSpec, type Prepared } from "../../learner/index.ts";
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
  readonly terms: readonly NamedEstimate[];
  readonly samples: Samples;
}

/** The coefficients of some samples, sample after sample, and what went wrong in any of them. */
export interface Refits {
  readonly values: Float64Array;
  readonly failures: readonly string[];
}

/** One of a model's `coefficients`. */
export interface NamedEstimate {
  readonly term: string;
  readonly class?: Label;
  readonly estimate: number | null;
}

const NO_ROWS = { source: "", bits: new Uint8Array(0) };

export function termName(coefficient: NamedEstimate): string {
  return coefficient.class === undefined ? coefficient.term : `${coefficient.class}: ${coefficient.term}`;
}

export async function coefficientsOf(
  spec: LearnerSpec,
  prepared: Prepared,
  context: Context,
  brief: boolean,
): Promise<{ coefficients?: readonly NamedEstimate[]; notes: readonly string[] }> {
  const fitted = await fitPrepared(spec, prepared, context, { brief });
  return createModel({ ...fitted, trainedOn: NO_ROWS }, { training: prepared.training });
}

/** Finds, for some rows of the table, those that the whole fit could use, with their responses and weights. */
function subsetter({ training }: Prepared): (rows: Int32Array) => Prepared["training"] {
  const isEveryRow = training.rows.length === training.frame.rowCount && training.rows.every((row, at) => row === at);
  const entryOfRow = new Int32Array(training.frame.rowCount).fill(-1);
  for (let entry = 0; entry < training.rows.length; entry++) entryOfRow[training.rows[entry]] = entry;
  return (rows) => {
    const entries = isEveryRow ? rows : gather(entryOfRow, rows).filter((entry) => entry >= 0);
    return {
      ...training,
      rows: isEveryRow ? rows : gather(training.rows, entries),
      response: gather(training.response, entries),
      weights: training.weights && gather(training.weights, entries),
    };
  };
}

function refitter(work: RefitWork): (sample: number, out: Float64Array, context: Context) => Promise<void> {
  const { spec, whole, structure } = work;
  const table = fromColumns(work.names, work.columns);
  const subset = subsetter(whole);
  const positions = new Map(work.terms.map((term, position) => [termName(term), position]));
  const bareTerms = new Set(work.terms.map(({ term }) => term));
  return async (sample, out, context) => {
    const rows = sampleRows(work.samples, sample);
    const training = subset(rows);
    if (lacksClass(training)) throw new FoldwiseError("too-little-data", "The resample lacks one of the classes.");
    const unidentified = unidentifiedTerms(training, bareTerms);
    const sharesFrame = whole.isDataFree && !spec.tuning && unidentified === undefined && training.rows.length > 0;
    const { winner, prepared } = sharesFrame
      ? { winner: spec, prepared: { ...whole, training } }
      : await chooseSpec(spec, { table, rows, structure, seed: context.seed }, context, { isNested: true });
    const { coefficients = [] } = await coefficientsOf(winner, prepared, context, true);
    for (const coefficient of coefficients) {
      const position = positions.get(termName(coefficient));
      if (position !== undefined && !unidentified?.has(coefficient.term)) out[position] = coefficient.estimate ?? NaN;
    }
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
      for (let sample = start; sample < end; sample++) {
        const out = values.subarray((sample - start) * width);
        try {
          await refit(sample, out, { ...context, seed: hashSeed(context.seed, sample) });
        } catch (error) {
          failures.push(failureOf(error).message);
        }
        if (context.due()) await context.pause();
      }
      return { values, failures };
    };
  },
};
