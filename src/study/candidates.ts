import { FoldwiseError } from "../common/index.ts";
import type { FormulaInput } from "../formula/index.ts";
import type { AnyFamily, AnyLearnerFactory, CommonOptions, Learner, Problem } from "../learner/index.ts";
import type { MetricInput } from "../metrics/index.ts";
import type { Resampling } from "../resampling/index.ts";
import { impute } from "../steps/index.ts";
import { tuned } from "../validation/index.ts";
import { learnerNamed, loadCatalogue } from "./catalogue.ts";
import type { Survey } from "./problem.ts";

export interface CandidateSettings {
  readonly formula: FormulaInput;
  readonly options: CommonOptions;
  readonly resampling: Resampling;
  readonly metric: MetricInput | undefined;
}

function suits(family: AnyFamily, problem: Problem): boolean {
  return family.tasks.includes(problem.task) && family.suggest?.(problem) !== undefined;
}

function candidate(factory: AnyLearnerFactory, problem: Survey, settings: CandidateSettings): Learner {
  const { formula, resampling, metric } = settings;
  const { family } = factory;
  const steps = problem.hasGaps && family.missing === "drop" ? [impute()] : undefined;
  const options = { ...settings.options, steps };
  const suggested = family.suggest?.(problem) ?? (family.grid ? "grid" : [{}]);
  const isSingle = suggested !== "grid" && suggested.length === 1;
  const learner = factory(formula, isSingle ? { ...suggested[0], ...options } : options);
  if (isSingle && learner.spec.tuning === undefined) return learner;
  return tuned(learner, { grid: suggested === "grid" || isSingle ? undefined : suggested, resampling, metric });
}

/** By name: the families asked for, or else all that suit the problem, each tuned as it suggests. */
export async function candidatesFor(
  problem: Survey,
  names: readonly string[] | undefined,
  settings: CandidateSettings,
): Promise<Record<string, Learner>> {
  if (problem.hasOffset && names === undefined) {
    throw new FoldwiseError(
      "unsupported",
      "The usual models would add an offset to the response itself, or refuse it. Make it a predictor, or name the models. For counts with an exposure, fit a glm with the family poisson.",
    );
  }
  const factories = names
    ? await Promise.all(names.map(learnerNamed))
    : (await loadCatalogue()).filter(({ family }) => suits(family, problem));
  return Object.fromEntries(factories.map((factory) => [factory.family.name, candidate(factory, problem, settings)]));
}

/** Names the families that would be tried on a small table of the same task, but not on this one. */
export async function passedOverNotes(problem: Survey): Promise<string[]> {
  const small = { ...problem, rowCount: 1000, featureCount: 5, width: 5, classCount: Math.min(2, problem.classCount) };
  const names = (await loadCatalogue())
    .filter(({ family }) => suits(family, small) && !suits(family, problem))
    .map(({ family }) => family.name);
  if (names.length === 0) return [];
  return [`Did not try ${names.join(", ")} on a table of this size and shape. A model that you name is always tried.`];
}
