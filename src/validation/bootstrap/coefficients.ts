import { allRows, counted, FoldwiseError } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { fitPrepared, type LearnerSpec } from "../../learner/index.ts";
import type { Table } from "../../table/index.ts";
import { runWithSpecs } from "../engine/predict.ts";
import { chooseSpec } from "../tuning/tune.ts";
import { coefficientsOf, type Refits, type RefitWork, refitJob, termName } from "./refit.ts";
import type { Estimator } from "./statistic.ts";

/** Enough tasks to keep threads evenly busy, and few enough that handing them out costs nothing. */
const TASKS = 100;

/** Refits the whole learner on each sample: its steps, its bases and any tuning. */
export async function coefficientEstimator(
  spec: LearnerSpec,
  table: Table,
  group: string | undefined,
  context: Context,
): Promise<Estimator> {
  const structure = { group, reserved: group === undefined ? [] : [group] };
  const scope = { table, rows: allRows(table.rowCount), structure, seed: context.seed };
  const { winner, prepared: whole } = await chooseSpec(spec, scope, context);
  const fitted = await fitPrepared(winner, whole, context);
  const terms = coefficientsOf(fitted, whole.training);
  if (terms === undefined) {
    const advice = "Bootstrap a function that fits it and returns the numbers you want.";
    throw new FoldwiseError("unsupported", `${spec.family} has no coefficients. ${advice}`);
  }
  const shared = { spec, names: table.names, columns: table.columns, structure, whole, fitted, terms };
  return {
    terms: terms.map(termName),
    estimates: Float64Array.from(terms, ({ estimate }) => estimate ?? NaN),
    isSingle: false,
    notes: fitted.notes,
    replicate: (samples, stage) => replicate({ ...shared, samples }, stage, context),
  };
}

async function replicate(work: RefitWork, stage: string, context: Context): ReturnType<Estimator["replicate"]> {
  const { count } = work.samples;
  const size = Math.ceil(count / TASKS);
  const runs = Array.from({ length: Math.ceil(count / size) }, (_, run): [number, number] => [
    run * size,
    Math.min(count, (run + 1) * size),
  ]);
  const refits: Refits[] = await runWithSpecs(refitJob, work, runs, [work.spec], context, { stage });
  const width = work.terms.length;
  const values = work.terms.map((_, term) =>
    new Float64Array(count).map(
      (_zero, sample) => refits[Math.floor(sample / size)].values[(sample % size) * width + term],
    ),
  );
  return { values, notes: mishaps(refits) };
}

function mishaps(refits: readonly Refits[]): string[] {
  const failures = refits.flatMap((run) => run.failures);
  const unstable = refits.reduce((sum, run) => sum + run.unstable, 0);
  return [
    failures.length > 0 &&
      `${counted(failures.length, "resample")} could not be fitted. The first reason: ${failures[0]}`,
    unstable > 0 &&
      `In ${counted(unstable, "resample")} the classes were separated or the fit was exact, so the bias, the standard error and the far ends of intervals mean little. For separation, use { firth: true }.`,
  ].filter((note) => note !== false);
}
