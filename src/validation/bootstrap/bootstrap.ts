import {
  allRows,
  checkOptions,
  columnName,
  counted,
  FoldwiseError,
  formatCount,
  type OptionSchemas,
  printable,
  quote,
  wholeNumber,
} from "../../common/index.ts";
import { type Context, createContext, type RunOptions, runOptions } from "../../execution/index.ts";
import { type Learner, specOf } from "../../learner/index.ts";
import { type Sampler, samplerSchema } from "../../math/index.ts";
import { levelOption } from "../../metrics/index.ts";
import { asTable, type Table, type TableLike } from "../../table/index.ts";
import { coefficientEstimator } from "./coefficients.ts";
import { acceleration, JACKKNIFE_BLOCKS, jackknifeInfluence, regressedInfluence } from "./influence.ts";
import { type BootstrapEstimate, summarize } from "./intervals.ts";
import { cautions, printBootstrap } from "./print.ts";
import { type Draws, deleteBlocks, drawSamples, type Population, populationOf } from "./samples.ts";
import { type Estimator, type Statistic, statisticEstimator } from "./statistic.ts";

/** The options of `bootstrap`. */
export interface BootstrapOptions extends RunOptions {
  /** Default 2,000. */
  readonly resamples?: number;
  /** Of the intervals. Default 0.95. */
  readonly level?: number;
  /** A column. Each of its values keeps its number of rows, or of groups, in every resample. */
  readonly strata?: string;
  /** A column. Rows that share a value are drawn together. */
  readonly group?: string;
  readonly sampler?: Sampler;
}

/** One number of a statistic, or one coefficient. */
export interface BootstrapTerm extends BootstrapEstimate {
  readonly term: string;
}

/** The result of `bootstrap`. */
export interface Bootstrap {
  readonly kind: "bootstrap";
  readonly rowCount: number;
  readonly resamples: number;
  readonly level: number;
  readonly strata?: string;
  readonly group?: string;
  readonly terms: readonly BootstrapTerm[];
  readonly notes: readonly string[];
}

const MOST_RESAMPLES = 1_000_000;
const MOST_REPLICATES = 100_000_000;

function optionSchemas(): OptionSchemas<BootstrapOptions> {
  return {
    ...runOptions,
    resamples: wholeNumber(2, MOST_RESAMPLES),
    level: levelOption(),
    strata: columnName(),
    group: columnName(),
    sampler: samplerSchema(),
  };
}

/** Standard error, bias and intervals of one statistic of a table. They are also fields of the result itself. */
export function bootstrap(
  statistic: Statistic<number>,
  data: TableLike,
  options?: BootstrapOptions,
): Promise<Bootstrap & BootstrapEstimate>;
/** Standard errors, biases and intervals of several statistics of a table, or of a learner's coefficients. */
export function bootstrap(
  subject: Statistic | Learner,
  data: TableLike,
  options?: BootstrapOptions,
): Promise<Bootstrap>;
export async function bootstrap(
  subject: Statistic | Learner,
  data: TableLike,
  options?: BootstrapOptions,
): Promise<Bootstrap> {
  const checked = checkOptions("bootstrap", optionSchemas(), options);
  const { resamples = 2000, level = 0.95, strata, group, sampler, ...run } = checked;
  const context = createContext(run, "bootstrap");
  if (typeof subject !== "function" && !(subject?.spec || "predict" in Object(subject))) {
    throw new FoldwiseError("bad-option", "bootstrap takes a function of a table or a learner, and then the table.");
  }
  const table = asTable(data);
  const population = populationOf(table, allRows(table.rowCount), checked);
  checkPopulation(population, checked);
  const estimator = await estimatorOf(subject, table, group, context);
  checkEstimator(estimator, resamples);

  const draws = drawSamples(population, resamples, context.seed, sampler);
  const { values: replicates, notes: mishaps } = await estimator.replicate(draws, "bootstrap");
  const influences = regressedInfluence(draws, replicates) ?? (await jackknife(estimator, draws));
  const summaries = replicates.map((values, index) =>
    summarize(estimator.estimates[index], values, acceleration(influences[index]), level),
  );
  const terms = summaries.map((summary, index) => ({ term: estimator.terms[index], ...summary }));
  const notes = [...estimator.notes, ...mishaps, ...cautions(terms, draws, level)];
  const about = { kind: "bootstrap", rowCount: table.rowCount, resamples, level, strata, group } as const;
  return printable<Bootstrap>({ ...about, ...(estimator.isSingle && summaries[0]), terms, notes }, printBootstrap);
}

function estimatorOf(
  subject: Statistic | Learner,
  table: Table,
  group: string | undefined,
  context: Context,
): Promise<Estimator> {
  if (typeof subject === "function") return statisticEstimator(subject, table, context);
  return coefficientEstimator(specOf(subject, "bootstrap"), table, group, context);
}

async function jackknife(estimator: Estimator, { population, seed }: Draws): Promise<Float64Array[]> {
  const deletions = deleteBlocks(population, JACKKNIFE_BLOCKS, seed);
  const { values } = await estimator.replicate(deletions, "jackknife");
  return values.map((ofTerm) => jackknifeInfluence(deletions, ofTerm));
}

function checkPopulation({ unitCount, strata }: Population, options: BootstrapOptions): void {
  const unit = options.group === undefined ? "row" : "group";
  if (unitCount < 2) {
    const found = counted(unitCount, unit);
    throw new FoldwiseError("too-little-data", `bootstrap needs at least 2 ${unit}s, but the table has ${found}.`);
  }
  if (strata.starts.length - 1 < unitCount) return;
  const problem = `Every stratum of ${quote(options.strata)} has one ${unit}, so all resamples would be the same.`;
  throw new FoldwiseError("too-little-data", `${problem} Stratify by a column with few values.`);
}

function checkEstimator({ estimates }: Estimator, resamples: number): void {
  if (!estimates.some(Number.isFinite)) {
    const problem = "The statistic has no finite value on the whole table.";
    throw new FoldwiseError("bad-data", `${problem} Check how it treats missing values.`);
  }
  if (estimates.length * resamples <= MOST_REPLICATES) return;
  const size = `${counted(resamples, "resample")} of ${counted(estimates.length, "number")}`;
  throw new FoldwiseError("limit-exceeded", `${size} pass the limit of ${formatCount(MOST_REPLICATES)} in all.`);
}
