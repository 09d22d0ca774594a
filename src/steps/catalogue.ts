import * as v from "valibot";
import { checkOptions, didYouMean, FoldwiseError, quote } from "../common/index.ts";
import type { Training } from "../learner/index.ts";
import { hashSeed } from "../math/index.ts";
import { applyStep, type FittedStep } from "./fitted.ts";
import { type ImputeOptions, imputeKind } from "./impute.ts";
import { layoutAfter, type StepContext, type StepKind } from "./kind.ts";
import { type LumpOptions, lumpRareKind } from "./lump.ts";
import { type PcaOptions, pcaKind } from "./pca.ts";
import { type RebalanceOptions, rebalanceKind } from "./rebalance.ts";
import { dropNearConstantKind, type NearConstantOptions, type SelectBestOptions, selectBestKind } from "./select.ts";
import { type StandardizeOptions, standardizeKind } from "./standardize.ts";

interface OptionsByStep {
  impute: ImputeOptions;
  standardize: StandardizeOptions;
  pca: PcaOptions;
  selectBest: SelectBestOptions;
  lumpRare: LumpOptions;
  dropNearConstant: NearConstantOptions;
  rebalance: RebalanceOptions;
}

type StepName = keyof OptionsByStep;

/** A preprocessing step as plain data, for the `steps` option of a learner. */
export type Step = { [Name in StepName]: { readonly step: Name } & OptionsByStep[Name] }[StepName];

/** The options of steps as `tuned` addresses them, such as "pca.count". */
export type StepSettings = {
  readonly [Key in SettingKey]?: Key extends `${infer Name extends StepName}.${infer Option}`
    ? OptionsByStep[Name][Option & keyof OptionsByStep[Name]]
    : never;
};

type SettingKey = { [Name in StepName]: `${Name}.${keyof OptionsByStep[Name] & string}` }[StepName];

const KINDS: Record<StepName, StepKind<object>> = {
  impute: imputeKind,
  standardize: standardizeKind,
  pca: pcaKind,
  selectBest: selectBestKind,
  lumpRare: lumpRareKind,
  dropNearConstant: dropNearConstantKind,
  rebalance: rebalanceKind,
};

const MOST_STEPS = 100;

function createStep(step: StepName, options: unknown): Step {
  return Object.freeze({ step, ...checkOptions<object>(step, KINDS[step].options(), options) });
}

/** Fills missing numbers with the training median or mean, and missing categories with the commonest level. */
export function impute(options?: ImputeOptions): Step {
  return createStep("impute", options);
}

/** Gives each numeric predictor a training mean of 0 and standard deviation of 1. */
export function standardize(options?: StandardizeOptions): Step {
  return createStep("standardize", options);
}

/** Replaces the numeric predictors with their leading principal components. */
export function pca(options?: PcaOptions): Step {
  return createStep("pca", options);
}

/** Keeps the predictors that, each alone, go most strongly with the response. */
export function selectBest(options?: SelectBestOptions): Step {
  return createStep("selectBest", options);
}

/** Merges the rare levels of each category into "(other)", which also takes unseen levels. */
export function lumpRare(options?: LumpOptions): Step {
  return createStep("lumpRare", options);
}

/** Drops the predictors that have one value in nearly all training rows. */
export function dropNearConstant(options?: NearConstantOptions): Step {
  return createStep("dropNearConstant", options);
}

/** Evens out the classes of the training rows. Rows to predict or score are never touched. */
export function rebalance(options?: RebalanceOptions): Step {
  return createStep("rebalance", options);
}

const EXPECTED = "a list of steps, such as [impute(), standardize()]";

function checkStep(given: { step: string }): Step {
  const { step, ...options } = given;
  if (Object.hasOwn(KINDS, step)) return createStep(step as StepName, options);
  const names = Object.keys(KINDS);
  const hint = didYouMean(step, names) || ` The steps are ${names.join(", ")}.`;
  throw new FoldwiseError("bad-option", `There is no step ${quote(step)}.${hint}`);
}

/** The schema of the `steps` option. A fault inside a step is reported in that step's own words. */
export function stepsOption(): v.GenericSchema<unknown, readonly Step[]> {
  const isList = (steps: unknown): boolean =>
    Array.isArray(steps) && steps.length <= MOST_STEPS && [...steps].every((step) => typeof step?.step === "string");
  return v.pipe(
    v.custom<{ step: string }[]>(isList, EXPECTED),
    v.transform((steps) => steps.map(checkStep)),
  );
}

/** The schema of each option of the given steps, under the key by which `tuned` addresses it. */
export function stepOptionSchemas(steps: readonly Step[] = []): Record<string, v.GenericSchema> {
  return Object.fromEntries(
    steps.flatMap(({ step }) =>
      Object.entries(KINDS[step].options()).map(([key, schema]) => [`${step}.${key}`, schema]),
    ),
  );
}

/** The steps with settings such as `{ "pca.count": 3 }` applied. Keys that address no step are passed over. */
export function withStepOptions(steps: readonly Step[], settings: object): Step[] {
  return steps.map(({ step, ...options }) => {
    const own = Object.entries(settings).filter(([key]) => key.startsWith(`${step}.`));
    const changes = Object.fromEntries(own.map(([key, value]) => [key.slice(step.length + 1), value]));
    // A count would overrule the share that is being tuned.
    const cleared = step === "pca" && "variance" in changes ? { count: undefined } : {};
    return createStep(step, { ...options, ...cleared, ...changes });
  });
}

/** Negative when `first` makes the simpler model. Only steps of the same kind in the same place are compared. */
export function compareStepSimplicity(first: readonly Step[] = [], second: readonly Step[] = []): number {
  const differences = first.map((step, position) => {
    const { flexibility } = KINDS[step.step];
    return flexibility && second[position]?.step === step.step ? flexibility(step) - flexibility(second[position]) : 0;
  });
  return differences.find((difference) => difference !== 0) ?? 0;
}

/** Learns each step from what the one before it gave. */
export function fitSteps(
  steps: readonly Step[],
  given: Training,
  { seed, notes }: StepContext,
): { fitted: FittedStep[]; training: Training } {
  let training = given;
  const fitted = steps.map((step, position) => {
    const { derived, projection, sample } = KINDS[step.step].learn(training, step, {
      seed: hashSeed(seed, position),
      notes,
    });
    const layout = layoutAfter(
      training.frame.layout,
      derived.map(({ feature }) => feature),
    );
    const derivations = derived.map(({ derivation }) => derivation);
    const learned = { step: step.step, layout, derivations, ...(projection && { projection }) };
    training = { ...training, ...sample, frame: applyStep(learned, training.frame) };
    return learned;
  });
  return { fitted, training };
}
