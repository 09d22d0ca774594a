import { FoldwiseError } from "../common/index.ts";
import type { FormulaInput } from "../formula/index.ts";
import type { AnyLearnerFactory, CommonOptions, Learner } from "../learner/index.ts";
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
    : (await loadCatalogue()).filter(
        ({ family }) => family.tasks.includes(problem.task) && family.suggest?.(problem) !== undefined,
      );
  return Object.fromEntries(factories.map((factory) => [factory.family.name, candidate(factory, problem, settings)]));
}
