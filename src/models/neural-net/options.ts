import * as v from "valibot";
import { flag, numberIn, type OptionSchemas, oneOf, positiveNumber, wholeNumber } from "../../common/index.ts";

/** The options of `neuralNet`. */
export interface NeuralNetOptions {
  /** The units of the hidden layer, or of each of several. Default 10. */
  readonly hidden?: number | readonly number[];
  /** Of the hidden units. Default: "logistic" in one layer, as in R's nnet, and "tanh" in several. */
  readonly activation?: "logistic" | "tanh" | "relu";
  /** The penalty on the sum of the squared weights, as in R's nnet. Default 0.3 for logistic units, else 1.5. */
  readonly decay?: number;
  /** Default: "lbfgs" up to 50,000 rows, and "adam" beyond or when one of its options is given. */
  readonly solver?: "lbfgs" | "adam";
  /** The most steps of "lbfgs", or passes of "adam" over the rows. Default 300. */
  readonly iterations?: number;
  /** The rows in a step of "adam". Default: a fiftieth of the rows, from 10 to 200. */
  readonly batchSize?: number;
  /** Of "adam". Default 0.01. */
  readonly learningRate?: number;
  /** Whether "adam" holds out a tenth of the rows, to tell when to slow down and to stop. Default true. */
  readonly earlyStopping?: boolean;
  /** Early stopping ends after this many passes without progress. Default 10. */
  readonly patience?: number;
}

export interface Settings extends Required<NeuralNetOptions> {
  readonly hidden: readonly number[];
}

const MOST_LAYERS = 20;
const MOST_UNITS = 10_000;
const MOST_ROWS_FOR_LBFGS = 50_000;

export function isHidden(value: unknown): boolean {
  const layers: unknown[] = Array.isArray(value) ? [...value.slice(0, MOST_LAYERS + 1)] : [value];
  return (
    layers.length > 0 &&
    layers.length <= MOST_LAYERS &&
    layers.every((units) => v.is(wholeNumber(1, MOST_UNITS), units))
  );
}

export function neuralNetOptions(): OptionSchemas<NeuralNetOptions> {
  const expected = `a whole number from 1 to ${MOST_UNITS}, or a list of 1 to ${MOST_LAYERS} of them`;
  return {
    hidden: v.pipe(
      v.custom<number | readonly number[]>(isHidden, expected),
      v.transform((value) => structuredClone(value)),
    ),
    activation: oneOf("logistic", "tanh", "relu"),
    decay: numberIn(0, 1e12),
    solver: oneOf("lbfgs", "adam"),
    iterations: wholeNumber(1),
    batchSize: wholeNumber(1),
    learningRate: positiveNumber(10),
    earlyStopping: flag(),
    patience: wholeNumber(1),
  };
}

/** The names of the given options that only "adam" reads. */
export function adamOptionsOf(options: NeuralNetOptions): string[] {
  return (["batchSize", "learningRate", "earlyStopping", "patience"] as const).filter(
    (name) => options[name] !== undefined,
  );
}

export function settingsOf(options: NeuralNetOptions, rowCount = 0): Settings {
  const hidden = [options.hidden ?? 10].flat();
  const { activation = hidden.length > 1 ? "tanh" : "logistic", iterations = 300 } = options;
  // Steeper units bend as much with smaller weights.
  const { decay = activation === "logistic" ? 0.3 : 1.5 } = options;
  const { solver = rowCount > MOST_ROWS_FOR_LBFGS || adamOptionsOf(options).length > 0 ? "adam" : "lbfgs" } = options;
  const { batchSize = Math.min(200, Math.max(10, Math.ceil(rowCount / 50))) } = options;
  const { learningRate = 0.01, earlyStopping = true, patience = 10 } = options;
  return {
    hidden,
    activation,
    decay,
    solver,
    iterations,
    batchSize,
    learningRate,
    earlyStopping,
    patience,
  };
}
