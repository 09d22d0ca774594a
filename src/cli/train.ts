import type { Executor } from "../execution/index.ts";
import type { MetricInput } from "../metrics/index.ts";
import type { ReportOptions } from "../report/index.ts";
import { writeOutput } from "../storage/index.ts";
import { type Study, study } from "../study/index.ts";
import type { Tuning } from "../validation/index.ts";
import { type LearningFlags, type ReadFlags, readOptionsOf } from "./flags.ts";
import { readProblem, saveIfAsked } from "./learning.ts";
import { checkOutputs } from "./outputs.ts";
import { withProgress } from "./progress.ts";
import { printResult, type Terminal, tell, tellNotes, tidily } from "./terminal.ts";
import { withWorkers } from "./worker.ts";

interface TrainFlags extends LearningFlags, ReadFlags {
  readonly model?: string[];
  readonly metric?: MetricInput;
  readonly group?: string;
  readonly time?: string;
  readonly testShare?: number;
  readonly folds?: number;
  readonly report?: string;
  readonly redis?: string;
}

function toJson({ model, seed, train, test, comparison, evaluation, baseline, cautions, notes }: Study): object {
  const { formula, task, response, classes, positive, family } = model;
  const { metric, direction, resampling, ranking, failures } = comparison;
  return {
    ...{ formula, task, response, classes, positive, seed, metric, direction, resampling },
    rows: { train: train.rowCount, test: test.rowCount },
    ranking: ranking.map(({ name, mean, se, difference }) => ({ model: name, mean, se, difference })),
    failures: failures.map(({ name, message }) => ({ model: name, message })),
    winner: { model: family, options: (model as { tuning?: Tuning }).tuning?.options ?? {} },
    test: { metrics: evaluation.metrics, intervals: evaluation.intervals, baseline: baseline.metrics },
    cautions,
    notes: [...notes, ...comparison.notes, ...evaluation.notes],
  };
}

async function writeReport(terminal: Terminal, path: string, result: Study, options: ReportOptions): Promise<void> {
  const { report } = await import("../report/index.ts");
  const page = report(result, options);
  await tidily(terminal, () => writeOutput(path, page));
  tell(terminal, `Wrote the report to ${path}`);
}

async function runStudy(
  terminal: Terminal,
  source: string,
  typed: string,
  flags: TrainFlags,
  executor?: Executor,
): Promise<void> {
  const { table, formula, positive, notes } = await readProblem(terminal, source, typed, flags);
  const { model: models, metric, group, time, testShare, folds, task, weights } = flags;
  const options = { models, metric, group, time, testShare, folds, task, positive, weights };
  const result = await withProgress(terminal, flags, (run) => study(table, formula, { ...options, ...run, executor }));
  tellNotes(terminal, result.notes);
  await saveIfAsked(terminal, result.model, flags);
  if (flags.report !== undefined) {
    const origin = { source, read: readOptionsOf(flags), options };
    await writeReport(terminal, flags.report, result, { origin, notes });
  }
  await printResult(terminal, flags, result, () => toJson(result));
}

export async function train(terminal: Terminal, source: string, typed: string, flags: TrainFlags): Promise<void> {
  await checkOutputs([source], [flags.out, flags.report]);
  await withWorkers(terminal, flags.redis, (executor) => runStudy(terminal, source, typed, flags, executor));
}
