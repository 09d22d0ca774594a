import type { OptionSchemas } from "../common/index.ts";
import { type Context, createContext, type RunOptions, runOptions } from "../execution/index.ts";
import type { LearnerSpec } from "../learner/index.ts";
import { NO_STRUCTURE, nestedPlan, type Resampling, resamplingSchema, structureOf } from "../resampling/index.ts";
import type { TableLike } from "../table/index.ts";
import { type Protocol, planOrDefault } from "./engine/assess.ts";
import type { Contest } from "./engine/predict.ts";
import { type Scope, settingOf } from "./engine/setting.ts";
import { nestedFoldJob, type TuningSpec } from "./tuning/tune.ts";
import { wholeScope } from "./tuning/tuned.ts";

/** The options of everything that resamples a learner. */
export interface ResamplingOptions extends RunOptions {
  /** Default `kFold(10)`. */
  readonly resampling?: Resampling;
}

/** A call that is about to resample. */
export interface Run {
  readonly context: Context;
  readonly scope: Scope;
  readonly protocol: Omit<Protocol, "metrics">;
}

export function resamplingSchemas(): OptionSchemas<ResamplingOptions> {
  return { resampling: resamplingSchema(), ...runOptions };
}

export function contextOf({ seed, threads, executor, signal, onProgress }: RunOptions): Context {
  return createContext({ seed, threads, executor, signal, onProgress });
}

/**
 * A column that any learner's own plan gives a role is a predictor for none of them.
 * The default plan respects such groups and times too, or it would leak what the inner folds were told to keep apart.
 */
export function openRun(specs: readonly LearnerSpec[], data: TableLike, options: ResamplingOptions): Run {
  const context = contextOf(options);
  const innerPlans = specs.flatMap(({ tuning }) => (tuning as TuningSpec | undefined)?.resampling ?? []);
  const inner = innerPlans.reduce((known, plan) => structureOf(plan, known), NO_STRUCTURE);
  const usual = planOrDefault(undefined);
  const protocol = options.resampling
    ? planOrDefault(options.resampling)
    : { ...usual, plan: nestedPlan(usual.plan, inner) };
  const structure = structureOf(protocol.plan, { reserved: inner.reserved });
  return { context, protocol, scope: { ...wholeScope(data, context), structure } };
}

export function beginRun(
  specs: readonly LearnerSpec[],
  data: TableLike,
  options: ResamplingOptions,
  stage: string,
): Run & { readonly contest: Contest } {
  const run = openRun(specs, data, options);
  return { ...run, contest: { specs, setting: settingOf(specs, run.scope), job: nestedFoldJob, stage } };
}
