import type { OptionSchemas, StoredSchema } from "../common/index.ts";
import type { AnyJob, Context } from "../execution/index.ts";
import type { Frame, Layout } from "../formula/index.ts";
import type { Label, TableLike } from "../table/index.ts";

/** Whether a model predicts numbers or classes. */
export type Task = "regression" | "classification";

/** What a model predicts. */
export interface Target {
  readonly task: Task;
  /** The response as the formula writes it, such as `log(mpg)`. */
  readonly name: string;
  /** The classes that the training rows have, sorted. Empty for regression. */
  readonly classes: readonly Label[];
  /** The position in `classes` of the positive one, or −1 when there is none. */
  readonly positive: number;
}

/** All that a family sees of the data. The responses of other rows are out of its reach. */
export interface Training {
  /** Covers the whole table, so that folds share it. Learn from `rows` only. */
  readonly frame: Frame;
  /** At least one row of the frame. A bootstrap repeats rows. */
  readonly rows: Int32Array;
  /** For each entry of `rows`: a finite number on the formula's scale, or a position in `target.classes`. Read-only. */
  readonly response: Float64Array;
  /** For each entry of `rows`: a weight above zero. */
  readonly weights?: Float64Array;
  readonly target: Target;
}

/** A family's predictions for some rows. NaN stands for none. */
export interface Output {
  /** One number a row on the formula's scale, or, row after row, one probability for each class. */
  readonly values: Float64Array;
  /** Each row's class, from a family whose choice is not simply the first most probable one. */
  readonly choices?: Int32Array;
}

/** Predicts the given rows of a frame. A family that drops incomplete rows is never given one. */
export type Predictor = (frame: Frame, rows: Int32Array) => Output;

export interface FitContext extends Context {
  /** Only predictions or bare coefficients will be asked for, as in a fold, so inference and importance can be skipped. */
  readonly brief: boolean;
  /** Adds a sentence to the model's notes. */
  readonly note: (text: string) => void;
  /** For `grid`: the fold of each training row that `crossFit` will be given next, so that the two can share work. */
  readonly plannedFolds?: () => Int32Array | undefined;
}

/** What a family learned, with all that it takes to read it. */
export interface Fit<Options, State> {
  readonly options: Options;
  readonly state: State;
  readonly layout: Layout;
  readonly target: Target;
}

/** A fit inside a model. */
export interface ModelFit<Options, State> extends Fit<Options, State> {
  /** How many rows it was fitted on. */
  readonly rowCount: number;
  /** Kept for a family that has `complete`, until the model is saved. */
  readonly training?: Training;
  /** New rows, through the model's steps and encoding. `rows` are those that can be predicted. */
  encode(data: TableLike): { readonly frame: Frame; readonly rows: Int32Array };
  /** From the formula's scale to the user's: `exp` for a response `log(y)`. */
  toResponseScale(values: Float64Array): Float64Array;
  /** The same model with another state, as after pruning. */
  withState<Revised>(state: State, options?: Options): Revised;
}

/** Per-row contributions of the features, on the scale where the model is additive. */
export interface Contributions {
  /** Such as "response" or "log-odds". */
  readonly scale: string;
  /** One for each output: one in regression and for the log-odds of two classes, else one for each class. */
  readonly baseline: Float64Array;
  /** Indexed `(row * outputs + output) * features + feature`. With the baseline they add up to the prediction. */
  readonly values: Float64Array;
}

/** Scores many candidates from one fit. */
export interface Path<Options> {
  /** The options that may differ between the candidates of one call. */
  readonly options: readonly (keyof Options & string)[];
  /** For each candidate, what fitting it alone would predict for the rows `heldOut` of the same frame. */
  predict(
    training: Training,
    candidates: readonly Options[],
    heldOut: Int32Array,
    context: FitContext,
  ): Promise<Output[]>;
}

/** The size and kind of a problem, by which a family decides whether `train` should try it. */
export interface Problem {
  readonly task: Task;
  readonly rowCount: number;
  readonly featureCount: number;
  /** The features with one column for each level. */
  readonly width: number;
  readonly classCount: number;
}

/** One kind of model. `Options` are as the user gave them, so any may be absent. `State` is plain data. */
export interface Family<Options extends object, State, Fields extends object, Tasks extends Task = Task> {
  readonly name: string;
  readonly options: OptionSchemas<Options>;
  readonly tasks: readonly Tasks[];
  /** Whether rows with a missing predictor reach the family, or are left out and predicted as `null`. */
  readonly missing: "route" | "drop";
  /** The jobs that it gives to threads. */
  readonly jobs?: readonly AnyJob[];
  /** The task that these options imply, as a binomial family does. */
  taskFor?(options: Options): Task | undefined;

  fit(training: Training, options: Options, context: FitContext): Promise<State>;
  /** Called once for a model, so whatever speeds up prediction is prepared here. */
  predictor(fit: Fit<Options, State>): Predictor;
  /** The model's own public fields and methods. Getters stay lazy. */
  fields(fit: ModelFit<Options, State>): Fields;
  /** The body of `String(model)`, between the common heading and the notes. */
  summary(fit: ModelFit<Options, State>): string;
  contributions?(fit: Fit<Options, State>, frame: Frame, rows: Int32Array): Contributions;

  /** Accepts only a state with which predicting and printing end, and stay within their arrays. */
  stateSchema(layout: Layout, target: Target): StoredSchema<State>;
  /** The state to save, with whatever `fields` would otherwise work out from `fit.training` when asked. */
  complete?(fit: ModelFit<Options, State>): State;

  /** The candidates that `tuned` tries by default, each holding only what it changes. Given options stay as they are. */
  grid?(training: Training, options: Options, context: FitContext): Promise<Partial<Options>[]>;
  /** Negative when `first` makes the simpler model. */
  compareSimplicity?(first: Options, second: Options): number;
  readonly path?: Path<Options>;
  /**
   * For each candidate, the held-out prediction of every entry of `training.rows`, from work that the folds share.
   * It equals refitting without each fold. NaN in a row, or no result at all, asks for that plain refit instead.
   */
  crossFit?(
    training: Training,
    candidates: readonly Options[],
    foldOfRow: Int32Array,
    context: FitContext,
  ): Promise<Output[] | undefined>;
  /** For each entry of `training.rows`, the prediction of the members that did not learn from it, or NaN when all did. */
  outOfBag?(training: Training, options: Options, context: FitContext): Promise<Output>;
  /**
   * From the fit to all of `training`, a quick way to its `coefficients`' estimates when each entry of `training.rows`
   * counts so many times. It equals refitting. No result, at either step, asks for that plain refit instead.
   */
  reweighted?(
    fit: Fit<Options, State>,
    training: Training,
  ): ((counts: ArrayLike<number>) => Float64Array | undefined) | undefined;
  /** The candidates that `train` tries on such a problem: "grid" for the default ones, or nothing to stay out. */
  suggest?(problem: Problem): "grid" | Partial<Options>[] | undefined;
}

export type AnyFamily = Family<Record<string, unknown>, unknown, object>;
