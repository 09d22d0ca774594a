import * as v from "valibot";
import { alignColumns, FoldwiseError, formatNumber, type OptionSchemas, quote } from "../../common/index.ts";
import { designOf, type Layout } from "../../formula/index.ts";
import type { Fit, Target } from "../../learner/index.ts";
import { matchClasses } from "../../metrics/index.ts";
import type { Label } from "../../table/index.ts";
import { doublesSchema } from "../regression/index.ts";

/** The options of `lda` and `qda`. */
export interface DiscriminantOptions {
  /** Each class's chance before the predictors are seen, by label, or "equal". Default: its share of the rows. */
  readonly prior?: "equal" | Readonly<Record<string, number>>;
}

/** What both kinds of discriminant analysis keep about the classes. */
export interface Groups {
  readonly priors: Float64Array;
  /** For each class, the mean of each column of the design. */
  readonly means: readonly Float64Array[];
}

/** One class of a discriminant analysis. */
export interface DiscriminantGroup {
  readonly class: Label;
  readonly prior: number;
  /** By term. */
  readonly means: Readonly<Record<string, number>>;
}

function isPrior(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value === "equal";
  const chances = Object.values(value);
  const total = chances.reduce((sum, chance) => sum + chance, 0);
  return chances.every((chance) => typeof chance === "number" && chance > 0) && Math.abs(total - 1) <= 1e-5;
}

export function discriminantOptions(): OptionSchemas<DiscriminantOptions> {
  const expected = '"equal", or chances above 0 that add up to 1, such as { no: 0.9, yes: 0.1 }';
  return { prior: v.custom<NonNullable<DiscriminantOptions["prior"]>>(isPrior, expected) };
}

/** A prior may name classes that the rows lack, as those of a fold can. The others then share its chance. */
export function priorsOf(
  { prior }: DiscriminantOptions,
  { classes }: Target,
  weights: readonly number[],
): Float64Array {
  let chances = prior === undefined ? weights : weights.map(() => 1);
  if (typeof prior === "object") {
    const { positions } = matchClasses(classes, Object.keys(prior));
    const absent = classes.find((_, position) => !positions.includes(position));
    if (absent !== undefined) {
      throw new FoldwiseError("bad-option", `The "prior" option gives no chance for the class ${quote(absent)}.`);
    }
    chances = classes.map((_, position) => Object.values(prior)[positions.indexOf(position)]);
  }
  const total = chances.reduce((sum, chance) => sum + chance);
  return Float64Array.from(chances, (chance) => chance / total);
}

export function groupsOf({ state, layout, target }: Fit<unknown, Groups>): DiscriminantGroup[] {
  const { names } = designOf(layout);
  return target.classes.map((label, position) => ({
    class: label,
    prior: state.priors[position],
    means: Object.fromEntries(names.map((name, column) => [name, state.means[position][column]])),
  }));
}

export function printGroups({ state, layout, target }: Fit<unknown, Groups>): string {
  const heading = ["", ...target.classes.map(String)];
  const priors = ["prior", ...Array.from(state.priors, (prior) => formatNumber(prior, 7))];
  const means = designOf(layout).names.map((name, column) => [
    name,
    ...state.means.map((ofClass) => formatNumber(ofClass[column], 7)),
  ]);
  return `Prior probabilities and group means:\n${alignColumns([heading, priors, ...means])}`;
}

export function groupEntries(
  layout: Layout,
  { classes }: Target,
): { [Key in keyof Groups]: v.GenericSchema<unknown, Groups[Key]> } {
  const means = v.pipe(v.array(doublesSchema(designOf(layout).width)), v.length(classes.length), v.minLength(2));
  return { priors: doublesSchema(classes.length), means };
}
