import * as v from "valibot";
import {
  checkOptions,
  columnName,
  counted,
  FoldwiseError,
  numberIn,
  type OptionSchemas,
  printable,
  wholeNumber,
} from "../common/index.ts";
import { type Context, createContext, type RunOptions, runOptions } from "../execution/index.ts";
import { checkFormula, type FormulaInput, formulaColumns } from "../formula/index.ts";
import { type CommonOptions, commonOptions, type Learner, type Model, observedResponse } from "../learner/index.ts";
import { type MetricInput, metricOption } from "../metrics/index.ts";
import { baseline } from "../models/baseline/index.ts";
import { type Resampling, structureOf } from "../resampling/index.ts";
import { asTable, type Table, type TableLike } from "../table/index.ts";
import { type Comparison, compare, type Evaluation, evaluate, fitModel, wholeScope } from "../validation/index.ts";
import { candidatesFor, passedOverNotes } from "./candidates.ts";
import {
  balanceCautions,
  type Caution,
  duplicateCautions,
  jointLeakCautions,
  leakCautions,
  timeCautions,
} from "./cautions.ts";
import { answeredRows, plansFor, type Roles, setAside } from "./plans.ts";
import { checkWorthStudying, fullFormula, impliedMetric, impliedTask, type Survey, survey } from "./problem.ts";
import { studyText } from "./text.ts";

/** The options of `study`. */
export interface StudyOptions extends RunOptions, Roles, Pick<CommonOptions, "task" | "positive" | "weights"> {
  /** The families to try, such as `["tree", "forest"]`. By default, those that suit the table's size and task. */
  readonly models?: readonly string[];
  /** What the candidates are tuned and ranked by. Default "rmse" or "accuracy", but "brier" if one class dominates. */
  readonly metric?: MetricInput;
  /** The share of rows to set aside for the test. Default 0.2. */
  readonly testShare?: number;
  /** How many folds rank the candidates. Default 5, or 3 from 100,000 training rows on. */
  readonly folds?: number;
}

/** The result of `study`. `String(result)` is what `foldwise train` prints. */
export interface Study {
  readonly kind: "study";
  readonly seed: number;
  readonly train: Table;
  readonly test: Table;
  /** The candidates and the baseline, cross-validated on the training rows. */
  readonly comparison: Comparison;
  /** The winner, fitted on the training rows. */
  readonly model: Model;
  /** The winner's one score on the test rows, with 95% intervals. */
  readonly evaluation: Evaluation;
  /** The score there of predicting the mean or the commonest class. */
  readonly baseline: Evaluation;
  readonly cautions: readonly Caution[];
  readonly notes: readonly string[];
}

const LEVEL = 0.95;
const FEW_TEST_ROWS = 20;

function checkStudyOptions(options: unknown): StudyOptions {
  const { task, positive, weights } = commonOptions;
  const schemas: OptionSchemas<StudyOptions> = {
    models: v.pipe(v.array(v.string("a model's name"), "a list of models' names"), v.nonEmpty("at least one name")),
    metric: metricOption(),
    testShare: numberIn(0.01, 0.9),
    folds: wholeNumber(2, 1000),
    group: columnName(),
    time: columnName(),
    ...{ task, positive, weights },
    ...runOptions,
  };
  const checked = checkOptions("study", schemas, options);
  if (checked.group !== undefined && checked.time !== undefined) {
    throw new FoldwiseError("bad-option", "Rows are set aside either by group or by time. Give one of the two.");
  }
  return checked;
}

/** Fits on all rows of a table, while `.` and any tuning respect the plan's groups or times. */
function refit(learner: Learner, table: Table, plan: Resampling, context: Context): Promise<Model> {
  return fitModel(learner.spec, { ...wholeScope(table, context), structure: structureOf(plan) }, context);
}

function cautionsOf(
  { train, test, comparison, evaluation }: Pick<Study, "train" | "test" | "comparison" | "evaluation">,
  formula: FormulaInput,
  { inputs, task }: Survey,
  { group, time }: Roles,
): Caution[] {
  const { column } = observedResponse(formula, train);
  const leaks = leakCautions(train, inputs, column, task);
  // Rows of different groups or times are different cases, however alike.
  const isSplitAtRandom = group === undefined && time === undefined;
  const cautions = [
    ...(leaks.length > 0 ? leaks : jointLeakCautions(evaluation.metrics.r2)),
    ...(isSplitAtRandom ? timeCautions(train, inputs, column, task) : []),
    ...(isSplitAtRandom ? duplicateCautions(train, test, [...inputs, ...formulaColumns(formula).response]) : []),
    ...(task === "classification" ? balanceCautions(column, comparison.metric) : []),
  ];
  const gap = comparison.ranking.find(({ name }) => name === "baseline")?.difference;
  if (gap && !(gap.lower > 0 || gap.upper < 0)) {
    const message = `No model is clearly better by ${comparison.metric} than the baseline, which ignores the predictors.`;
    cautions.push({ kind: "weak", message });
  }
  if (test.rowCount < FEW_TEST_ROWS) {
    const message = `The test has only ${counted(test.rowCount, "row")}, so its figures owe much to chance.`;
    cautions.push({ kind: "small-test", message });
  }
  return cautions;
}

/**
 * The whole job behind `foldwise train`: sets a test aside, tunes and ranks several models on the other rows beside a
 * baseline, and scores the winner once on the test. A bare column name stands for `name ~ .`.
 */
export async function study(data: TableLike, formulaOrResponse: FormulaInput, options?: StudyOptions): Promise<Study> {
  const {
    models,
    metric: askedMetric,
    testShare = 0.2,
    folds,
    group,
    time,
    task,
    positive,
    weights,
    ...run
  } = checkStudyOptions(options);
  const context = createContext(run);
  const formula = checkFormula(fullFormula(formulaOrResponse));
  const whole = asTable(data);
  const common = { task: task ?? impliedTask(formula, whole), positive, weights };
  const surveyed = survey(baseline(formula, common), whole, [group ?? [], time ?? []].flat());
  common.task = surveyed.task;

  const response = observedResponse(formula, whole);
  const table = answeredRows(whole, response.column);
  const classes = surveyed.task === "classification" ? observedResponse(formula, table).column : undefined;
  const { train, test } = setAside(table, classes, { group, time, testShare, seed: context.seed });
  checkWorthStudying(surveyed, response.name);
  const metric = askedMetric ?? (classes && impliedMetric(observedResponse(formula, train).column));
  const problem = { ...surveyed, rowCount: train.rowCount };
  const { outer, inner } = plansFor(train.rowCount, { group, time }, folds);
  const learners: Record<string, Learner> = {
    baseline: baseline(formula, common),
    ...(await candidatesFor(problem, models, { formula, options: common, resampling: inner, metric })),
  };

  const comparison = await compare(learners, train, { ...run, resampling: outer, metric, level: LEVEL });
  if (comparison.ranking.length === 1 && comparison.failures.length > 0) {
    throw new FoldwiseError(comparison.failures[0].code, comparison.failures[0].message);
  }
  const model = await refit(learners[comparison.ranking[0].name], train, outer, context);
  const scoring = { metrics: metric === undefined ? [] : [metric], group, seed: context.seed };
  const evaluation = evaluate(model, test, { ...scoring, level: LEVEL });
  const result: Study = {
    kind: "study",
    seed: context.seed,
    train,
    test,
    comparison,
    model,
    evaluation,
    baseline: evaluate(await refit(learners.baseline, train, outer, context), test, scoring),
    cautions: cautionsOf({ train, test, comparison, evaluation }, formula, problem, { group, time }),
    notes: [...problem.notes, ...(models ? [] : await passedOverNotes(problem))],
  };
  return Object.freeze(printable(result, studyText));
}
