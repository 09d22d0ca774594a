import * as v from "valibot";
import { allRows, checkOptions, type OptionSchemas, oneOf, wholeNumber } from "../../common/index.ts";
import { type Context, createContext, type RunOptions } from "../../execution/index.ts";
import { fitPrepared, type Learner, type LearnerSpec, type Model, provenanceOf, specOf } from "../../learner/index.ts";
import { metricNames, metricOption } from "../../metrics/index.ts";
import { NO_STRUCTURE, type Resampling, resamplingSchema } from "../../resampling/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { type Additions, openModel } from "../additions.ts";
import { type MetricChoice, metricsSchema } from "../engine/metrics.ts";
import type { Scope } from "../engine/setting.ts";
import { checkGrid, searchOver } from "./candidates.ts";
import type { Rule } from "./choose.ts";
import { type Grid, gridSchema, MOST_CANDIDATES } from "./grid.ts";
import type { TuningSpec } from "./tune.ts";
import type { Tuning } from "./tuning.ts";

/** The options of `tuned`. */
export interface TunedOptions<Options = Record<string, unknown>> extends MetricChoice {
  /** The candidates. By default the family's own, made from the training rows. */
  readonly grid?: Grid<Options>;
  /** Tries only this many candidates, drawn at random from the grid. */
  readonly samples?: number;
  /** Default `kFold(10)`. */
  readonly resampling?: Resampling;
  /** The deciding metric for each task, for a learner whose task is not known yet. `metric` overrules it. */
  readonly defaultMetric?: TuningSpec["defaultMetric"];
  /** Default "best". */
  readonly rule?: Rule;
  /** Whether every fold counts alike in the mean, as in caret and by default, or every row, as in `cv.glmnet`. */
  readonly averageBy?: "folds" | "rows";
}

function tunedSchemas(): OptionSchemas<TunedOptions> {
  return {
    grid: gridSchema(),
    samples: wholeNumber(1, MOST_CANDIDATES),
    resampling: resamplingSchema(),
    metric: metricOption(),
    metrics: metricsSchema(),
    defaultMetric: v.strictObject(
      {
        regression: v.optional(oneOf(...metricNames("regression"))),
        classification: v.optional(oneOf(...metricNames("classification"))),
      },
      "a metric's name under regression or classification",
    ),
    rule: oneOf("best", "oneSE"),
    averageBy: oneOf("folds", "rows"),
  };
}

/**
 * A learner that chooses among candidates by resampling its own training rows, and refits the winner on all of them.
 * For a learner that is tuned already, the options given here replace the earlier ones.
 */
export function tuned<Options extends object, Fitted extends Model>(
  learner: Learner<Options, Fitted>,
  options?: TunedOptions<NoInfer<Options>>,
): Learner<Options, Fitted & { readonly tuning: Tuning<Options> }> {
  const inner = specOf(learner, "tuned");
  const checked = checkOptions<TunedOptions>("tuned", tunedSchemas(), options);
  const tuning: TuningSpec = searchOver(inner, checked);
  checkGrid(inner, tuning);
  const spec = Object.freeze({ ...inner, tuning: Object.freeze({ ...tuning, grid: structuredClone(tuning.grid) }) });
  const fit = async (data: TableLike, runOptions?: RunOptions): Promise<Model> => {
    const context = createContext(runOptions);
    return fitModel(spec, wholeScope(data, context), context);
  };
  return Object.freeze({ spec, fit }) as unknown as Learner<Options, Fitted & { readonly tuning: Tuning<Options> }>;
}

/** All rows of a table, with nothing yet known about them. */
export function wholeScope(data: TableLike, { seed }: Context): Scope {
  const table = asTable(data);
  return { table, rows: allRows(table.rowCount), structure: NO_STRUCTURE, seed };
}

/** Fits any learner, tuned or not, to the rows in scope. */
export async function fitModel(spec: LearnerSpec, scope: Scope, context: Context, more?: Additions): Promise<Model> {
  // Loaded late, so that a page which only opens a saved lasso fetches no resampling code.
  const { chooseSpec } = await import("./tune.ts");
  const { winner, prepared, tuning, scored } = await chooseSpec(spec, scope, context);
  const fitted = await fitPrepared(winner, prepared, context);
  const record = { ...fitted, trainedOn: provenanceOf(scope.table), additions: { ...(tuning && { tuning }), ...more } };
  return openModel(record, { training: prepared.training, scored });
}
