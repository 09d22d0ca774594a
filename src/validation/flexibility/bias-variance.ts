import * as v from "valibot";
import {
  alignColumns,
  callback,
  checkOptions,
  checkValue,
  counted,
  FoldwiseError,
  formatNumber,
  numberIn,
  type OptionSchemas,
  printable,
  wholeNumber,
} from "../../common/index.ts";
import { type RunOptions, runOptions } from "../../execution/index.ts";
import { formulaColumns } from "../../formula/index.ts";
import { type Learner, type LearnerSpec, specOf } from "../../learner/index.ts";
import { mean, variance } from "../../math/index.ts";
import { asTable, type Row, type Table, type TableLike } from "../../table/index.ts";
import { runWithSpecs } from "../engine/predict.ts";
import { checkPredictionCount } from "../engine/record.ts";
import { contextOf } from "../run.ts";
import { candidateSpec } from "../tuning/candidates.ts";
import { type Candidate, expandGrid, type Grid, gridSchema } from "../tuning/grid.ts";
import type { TuningSpec } from "../tuning/tune.ts";
import { candidateCells } from "../tuning/tuning.ts";
import { simulationJob, type World } from "./simulation-job.ts";

/** The options of `biasVariance`. */
export interface BiasVarianceOptions<Options = Record<string, unknown>> extends RunOptions {
  /** The true mean of the response for a row of predictors. */
  readonly truth: (row: Row) => number;
  /** The standard deviation of the normal noise around the truth. */
  readonly noise: number;
  /** How many training sets to simulate. Default 100. */
  readonly simulations?: number;
  /** The rows of predictors at which predictions are judged. By default those of the training rows. */
  readonly at?: TableLike;
  /** Candidates to set side by side. By default the learner as it is. */
  readonly grid?: Grid<Options>;
}

/** The expected squared error of one candidate, and its three parts, each a mean over the rows judged. */
export interface ErrorParts<Options = Record<string, unknown>> {
  readonly options: Candidate<Options>;
  readonly squaredBias: number;
  readonly variance: number;
  readonly noise: number;
  readonly total: number;
}

/** Where a learner's error comes from, on a simulated truth. */
export interface BiasVariance<Options = Record<string, unknown>> {
  readonly kind: "biasVariance";
  readonly simulations: number;
  readonly points: readonly ErrorParts<Options>[];
}

const MOST_SIMULATIONS = 100_000;

/** Refits a learner to many simulated responses at the predictors of `data`, and takes its error apart. */
export async function biasVariance<Options extends object>(
  learner: Learner<Options>,
  data: TableLike,
  options: BiasVarianceOptions<NoInfer<Options>>,
): Promise<BiasVariance<Options>> {
  const spec: LearnerSpec = specOf(learner, "biasVariance");
  const checked = checkOptions<BiasVarianceOptions>("biasVariance", schemas(), options, ["truth", "noise"]);
  const { noise, simulations = 100, grid } = checked;
  const context = contextOf(checked);
  const candidates = grid ? expandGrid(grid) : [{}];
  // Tuning by the family's own grid leaves alone what a candidate sets, so it can go on choosing the rest.
  const tuning = grid && (spec.tuning as TuningSpec | undefined)?.grid ? undefined : spec.tuning;
  const specs = candidates.map((candidate) => ({ ...candidateSpec(spec, candidate), tuning }));
  const world = { ...worldOf(spec, asTable(data), checked), specs, noise };
  const judged = world.truth.subarray(world.firstJudged);
  if (judged.length === 0) throw new FoldwiseError("too-little-data", "biasVariance has no rows to judge at.");
  checkPredictionCount(simulations * specs.length * judged.length);
  const draws = await runWithSpecs(simulationJob, world, [...Array(simulations).keys()], specs, context, {
    stage: "Simulating",
  });
  const points = candidates.map((candidate, index) => ({
    options: candidate,
    ...partsOf(
      draws.map((draw) => draw[index]),
      judged,
      noise,
    ),
  }));
  return printable<BiasVariance>({ kind: "biasVariance", simulations, points }, partsText) as BiasVariance<Options>;
}

function schemas(): OptionSchemas<BiasVarianceOptions> {
  return {
    truth: callback(),
    noise: numberIn(0),
    simulations: wholeNumber(2, MOST_SIMULATIONS),
    at: v.custom<TableLike>((value) => typeof value === "object" && value !== null, "a table"),
    grid: gridSchema(),
    ...runOptions,
  };
}

/** The training rows and then any others to judge at, with the truth for each. */
function worldOf(
  spec: LearnerSpec,
  training: Table,
  { truth, at }: BiasVarianceOptions,
): Omit<World, "specs" | "noise"> {
  const [response] = formulaColumns(spec.formula).response;
  const rows = [...training.toObjects(), ...(at ? asTable(at).toObjects() : [])];
  const means = Float64Array.from(rows, (row, index) =>
    checkValue(`The truth of row ${index + 1}`, numberIn(), truth(row)),
  );
  const all = at ? asTable(rows) : training;
  const { names, columns } = all.select(training.names.filter((name) => name !== response));
  return {
    names,
    columns,
    response,
    truth: means,
    trainSize: training.rowCount,
    firstJudged: at ? training.rowCount : 0,
  };
}

function partsOf(draws: readonly Float64Array[], truth: Float64Array, noiseSd: number): Omit<ErrorParts, "options"> {
  const variances = new Float64Array(truth.length);
  const squaredBiases = truth.map((value, row) => {
    const predictions = draws.map((draw) => draw[row]);
    variances[row] = variance(predictions);
    // The mean of the draws has an error of its own, which would otherwise pass for bias.
    return (mean(predictions) - value) ** 2 - variances[row] / draws.length;
  });
  const parts = { squaredBias: Math.max(0, mean(squaredBiases)), variance: mean(variances), noise: noiseSd ** 2 };
  return { ...parts, total: parts.squaredBias + parts.variance + parts.noise };
}

function partsText({ simulations, points }: BiasVariance): string {
  const [names, ...cells] = candidateCells(points);
  const lines = points.map(({ squaredBias, variance, noise, total }, index) => [
    ...cells[index],
    ...[squaredBias, variance, noise, total].map((figure) => formatNumber(figure)),
  ]);
  const table = alignColumns([[...names, "Bias²", "Variance", "Noise", "Total"], ...lines], "l".repeat(names.length));
  return `Expected squared error over ${counted(simulations, "simulated training set")}\n${table}`;
}
