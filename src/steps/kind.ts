import type { OptionSchemas } from "../common/index.ts";
import type { Feature, Layout } from "../formula/index.ts";
import type { Training } from "../learner/index.ts";
import type { Derivation, FittedStep } from "./fitted.ts";

/** One feature after a step, and where it comes from. */
export interface Derived {
  readonly feature: Feature;
  readonly derivation: Derivation;
}

export interface Learned {
  readonly derived: readonly Derived[];
  readonly projection?: FittedStep["projection"];
  /** Other rows or weights to train on. Prediction never sees this. */
  readonly sample?: Pick<Training, "rows" | "response" | "weights">;
}

export interface StepContext {
  readonly seed: number;
  readonly notes: string[];
}

/** One kind of step. Like a family, it may learn from `training.rows` only. */
export interface StepKind<Options extends object> {
  options(): OptionSchemas<Options>;
  learn(training: Training, options: Options, context: StepContext): Learned;
  /** Larger for options that leave a more flexible model. */
  flexibility?(options: Options): number;
}

export function kept(feature: Feature, from: number): Derived {
  return { feature, derivation: { op: "keep", from } };
}

/** Makes numeric features that are variables of their own, under names that the layout does not have. */
export function featureMaker({ features }: Layout): (name: string, sources: readonly string[]) => Feature {
  const taken = new Set(features.map(({ variable }) => variable));
  return (wanted, sources) => {
    let name = wanted;
    while (taken.has(name)) name += "_";
    taken.add(name);
    return { kind: "numeric", name, variable: name, sources, isDate: false };
  };
}

/** A term goes when one of its variables does, and a new variable becomes a main effect. */
export function layoutAfter(before: Layout, features: readonly Feature[]): Layout {
  const variables = new Set(features.map(({ variable }) => variable));
  const surviving = before.terms.filter((term) => term.variables.every((variable) => variables.has(variable)));
  for (const { variable } of before.features) variables.delete(variable);
  const added = [...variables].map((variable) => ({ label: variable, variables: [variable] }));
  const terms = [...surviving, ...added].sort((first, second) => first.variables.length - second.variables.length);
  return { ...before, features, terms };
}
