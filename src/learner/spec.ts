import { checkOptions, FoldwiseError, type OptionSchemas, quote } from "../common/index.ts";
import type { FormulaInput } from "../formula/index.ts";
import type { AnyFamily } from "./family.ts";
import { type CommonOptions, commonOptions } from "./pipeline/index.ts";

/** The options that all learners have, and those of one family. */
export type SpecOptions = CommonOptions & Record<string, unknown>;

/** A learner as plain data, in which form it crosses to threads, queues and files. */
export interface LearnerSpec {
  readonly family: string;
  readonly formula: FormulaInput;
  readonly options: SpecOptions;
  /** How its options are chosen, when it is tuned. */
  readonly tuning?: object;
}

// Filled as learners are made, so that a program carries only the families that it uses.
const families = new Map<string, AnyFamily>();

export function registerFamily(family: AnyFamily): void {
  families.set(family.name, family);
}

export function familyOf(spec: Pick<LearnerSpec, "family">): AnyFamily {
  const family = families.get(spec.family);
  if (family === undefined) throw new FoldwiseError("unsupported", `There is no model named ${quote(spec.family)}.`);
  return family;
}

/** A checked copy of a family's options, the common ones included. */
export function checkSpecOptions(family: AnyFamily, options: unknown): SpecOptions {
  return checkOptions(family.name, { ...family.options, ...commonOptions } as OptionSchemas<SpecOptions>, options);
}
