import {
  alignColumns,
  checkOptions,
  counted,
  FoldwiseError,
  formatNumber,
  once,
  printable,
  withNotes,
} from "../common/index.ts";
import { formulaText } from "../formula/index.ts";
import {
  describeUnseen,
  type Learner,
  type LearnerSpec,
  type Predicted,
  specOf,
  type Task,
  toLabels,
  toProbabilities,
  withUnseen,
} from "../learner/index.ts";
import type { Scored } from "../metrics/index.ts";
import { describePlan } from "../resampling/index.ts";
import type { Label, TableLike } from "../table/index.ts";
import { type Assessment, assess, scoresByName } from "./engine/assess.ts";
import { chooseMetrics, type MetricChoice, metricsSchema } from "./engine/metrics.ts";
import type { Score } from "./engine/score.ts";
import { type FoldResult, foldResults, outputByRow, unseenInFolds } from "./held-out.ts";
import { beginRun, type ResamplingOptions, resamplingSchemas } from "./run.ts";

/** The options of `crossValidate`. */
export interface CrossValidateOptions extends ResamplingOptions, Pick<MetricChoice, "metrics"> {}

/** How a learner did on rows that it had not seen. */
export interface CrossValidation {
  readonly kind: "crossValidation";
  /** Such as "forest" or "tuned tree". */
  readonly learner: string;
  readonly formula: string;
  readonly task: Task;
  readonly response: string;
  readonly classes: readonly Label[];
  readonly positive: Label | undefined;
  /** The plan, in words. */
  readonly resampling: string;
  /** How many rows were scored. */
  readonly rowCount: number;
  readonly metrics: Readonly<Record<string, Score>>;
  /** The held-out prediction of each row of the table, in order. Several predictions of one row are averaged. */
  readonly predictions: Predicted<Label>;
  /** For classes, each row's held-out probabilities. */
  readonly probabilities: readonly (Record<string, number> | null)[] | undefined;
  readonly folds: readonly FoldResult[];
  /** All held-out predictions beside the truth, as `confusionMatrix` and `rocCurve` read them. */
  readonly scored: Scored;
  readonly notes: readonly string[];
}

/** Refits a whole learner, with its steps and tuning, on each fold's training rows, and scores it on the others. */
export async function crossValidate(
  learner: Learner,
  data: TableLike,
  options?: CrossValidateOptions,
): Promise<CrossValidation> {
  const spec = specOf(learner, "crossValidate");
  const schemas = { ...resamplingSchemas(), metrics: metricsSchema() };
  const checked = checkOptions<CrossValidateOptions>("crossValidate", schemas, options);
  const { contest, protocol, context } = beginRun([spec], data, checked, "Cross-validating");
  const metrics = chooseMetrics(checked, contest.setting.target);
  return crossValidationOf(spec, await assess(contest, { ...protocol, metrics }, context), 0);
}

export function learnerName({ family, tuning }: LearnerSpec): string {
  return tuning ? `tuned ${family}` : family;
}

/** What holds for all learners of an assessment. */
export function assessmentNotes({ setting: { table, rows }, notes }: Pick<Assessment, "setting" | "notes">): string[] {
  const unused = table.rowCount - rows.length;
  return unused === 0
    ? [...notes]
    : [`Left out ${counted(unused, "row")} with a missing value or no weight.`, ...notes];
}

export function crossValidationOf(spec: LearnerSpec, assessment: Assessment, finisher: number): CrossValidation {
  const { heldOut, setting } = assessment;
  const { target, table } = setting;
  const record = assessment.records[assessment.finishers[finisher]];
  const unseen = unseenInFolds(record);
  const unseenNotes = unseen.length > 0 ? [`Some levels occur in only one fold. ${describeUnseen(unseen)}`] : [];
  if (unseen.length > 0 && spec.options.unseen === "error") {
    throw new FoldwiseError("unseen-level", `${unseenNotes[0]} Lump rare levels, or leave out unseen: "error".`);
  }
  const output = outputByRow(record, heldOut, target, table.rowCount);
  const probabilities = once(() => (target.task === "regression" ? undefined : toProbabilities(output, target)));
  const folds = once(() => foldResults(record, heldOut, target));
  const result: CrossValidation = {
    kind: "crossValidation",
    learner: learnerName(spec),
    formula: formulaText(spec.formula),
    task: target.task,
    response: target.name,
    classes: target.classes,
    positive: target.classes[target.positive],
    resampling: describePlan(assessment.plan),
    rowCount: assessment.rowCount,
    metrics: scoresByName(assessment, finisher),
    predictions: withUnseen(toLabels(output, target), unseen),
    get probabilities() {
      return probabilities();
    },
    get folds() {
      return folds();
    },
    scored: assessment.scored[finisher],
    notes: [...assessmentNotes(assessment), ...unseenNotes],
  };
  return printable(Object.defineProperty(result, "scored", { enumerable: false }), crossValidationText);
}

/** The line that says what was predicted, and how it was scored. */
export function settingText({ task, response, positive, resampling, rowCount }: CrossValidation): string {
  const job = `${task === "regression" ? "Regression" : "Classification"} of ${response} on ${counted(rowCount, "row")}`;
  return `${job}, by ${resampling}${positive === undefined ? "" : `; the positive class is ${positive}`}`;
}

function crossValidationText(result: CrossValidation): string {
  const lines = Object.entries(result.metrics).map(([name, { mean, se, pooled }]) => [
    name,
    ...[mean, se, pooled].map((figure) => formatNumber(figure)),
  ]);
  return withNotes(
    [
      `${result.learner}: ${result.formula}\n${settingText(result)}`,
      alignColumns([["", "Mean", "SE", "Pooled"], ...lines]),
    ],
    result.notes,
  );
}
