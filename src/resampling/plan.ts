import * as v from "valibot";
import {
  checkOptions,
  checkValue,
  columnName,
  FoldwiseError,
  numberIn,
  type OptionSchemas,
  oneOf,
  quote,
  wholeNumber,
} from "../common/index.ts";
import { type Sampler, samplerSchema, seedSchema } from "../math/index.ts";

/** How rows are drawn at random. */
export interface DrawOptions {
  /** A column whose values every part should have in proportion. `kFold` and `holdout` default to the classes. */
  readonly strata?: string | false;
  /** A column, such as a patient's number. Rows with the same value stay together. */
  readonly group?: string;
  /** In a plan, this fixes the rows whatever the seed of the run. */
  readonly seed?: number;
  readonly sampler?: Sampler;
}

/** The options of `kFold`. */
export interface KFoldOptions extends DrawOptions {
  /** How many times to deal the folds. Default 1. */
  readonly repeats?: number;
  /** "caret" deals classes into the folds that caret's `train` would for the same seed. Their sizes are less even. */
  readonly dealing?: "even" | "caret";
}

/** How rows divide into a training part and the rest. */
export interface DivideOptions extends DrawOptions {
  /** The share of rows to train on, rounded down. Default 0.8. */
  readonly train?: number;
  /** The number of rows to train on, in place of `train`. */
  readonly trainCount?: number;
  /** A column of numbers or dates. The earliest rows train, and nothing is drawn at random. */
  readonly time?: string;
}

/** The options of `holdout`. */
export interface HoldoutOptions extends DivideOptions {
  /** How many splits to draw. Default 1. */
  readonly repeats?: number;
}

/** The options of `bootstraps`. */
export interface BootstrapsOptions extends DrawOptions {
  /** ".632" mixes the out-of-bag score, which is pessimistic, with the training score. Default "outOfBag". */
  readonly estimate?: "outOfBag" | ".632";
}

/** The options of `rollingOrigin`. Lengths count distinct times, or rows when there is no `time`. */
export interface RollingOriginOptions {
  /** A column of numbers or dates. By default the rows are in time order. */
  readonly time?: string;
  /** How many origins. Default 5, or all that fit after `initial`. */
  readonly folds?: number;
  /** The length of the first training period. */
  readonly initial?: number;
  /** The length of each held-out period. */
  readonly horizon?: number;
  /** How far the origin moves. Default `horizon`. */
  readonly step?: number;
  /** The length left unused between training and held-out periods. Default 0. */
  readonly gap?: number;
  /** The longest training period. By default it keeps growing. */
  readonly window?: number;
}

export type KFoldPlan = { readonly method: "kFold"; readonly k: number } & KFoldOptions;
export type HoldoutPlan = { readonly method: "holdout" } & HoldoutOptions;
export type BootstrapsPlan = { readonly method: "bootstraps"; readonly count: number } & BootstrapsOptions;
export type RollingOriginPlan = { readonly method: "rollingOrigin" } & RollingOriginOptions;
export type GivenPlan = { readonly method: "folds"; readonly folds: string | readonly number[] };

/** A way to hold rows out. It is plain data, and holds none of a table's. */
export type Resampling =
  | KFoldPlan
  | HoldoutPlan
  | BootstrapsPlan
  | RollingOriginPlan
  | GivenPlan
  | { readonly method: "leaveOneOut"; readonly group?: string }
  | { readonly method: "outOfBag" };

const MOST_REPEATS = 10_000;

function drawSchemas(): OptionSchemas<DrawOptions> {
  const strata = v.union([v.string(), v.literal(false)], "a column name or false");
  return { strata, group: columnName(), seed: seedSchema(), sampler: samplerSchema() };
}

export function divideSchemas(): OptionSchemas<DivideOptions> {
  return { train: shareSchema("trainCount"), trainCount: wholeNumber(1), time: columnName(), ...drawSchemas() };
}

export function shareSchema(countOption: string): v.GenericSchema<unknown, number> {
  const isShare = (value: unknown): boolean => v.is(numberIn(0, 1), value) && value !== 0 && value !== 1;
  return v.custom<number>(isShare, `a share between 0 and 1 (for a number of rows, use "${countOption}")`);
}

/** Refuses options of which only one can be honoured. */
export function refuseTogether<Options>(owner: string, options: Options, ...pairs: (keyof Options)[][]): void {
  const clash = pairs.find((pair) => pair.every((key) => options[key]));
  if (clash) throw new FoldwiseError("bad-option", `${owner} takes ${clash.map(quote).join(" or ")}, but not both.`);
}

export function checkDivision(owner: string, options: DivideOptions): void {
  refuseTogether(owner, options, ["train", "trainCount"], ["time", "group"], ["time", "strata"]);
}

/** Shuffles the rows into `k` folds and holds out each in turn. Classes are spread evenly over the folds. */
export function kFold(k = 10, options?: KFoldOptions): Resampling {
  const schemas = { repeats: wholeNumber(1, MOST_REPEATS), dealing: oneOf("even", "caret"), ...drawSchemas() };
  const checked = checkOptions<KFoldOptions>("kFold", schemas, options);
  return Object.freeze({ method: "kFold", k: checkValue("The k of kFold", wholeNumber(2), k), ...checked });
}

/** Holds out each row in turn, or each group. */
export function leaveOneOut(options?: { readonly group?: string }): Resampling {
  const checked = checkOptions<{ group?: string }>("leaveOneOut", { group: columnName() }, options);
  return Object.freeze({ method: "leaveOneOut", ...checked });
}

/** Trains on a share of the rows and holds out the rest. */
export function holdout(options?: HoldoutOptions): Resampling {
  const schemas = { ...divideSchemas(), repeats: wholeNumber(1, MOST_REPEATS) };
  const checked = checkOptions<HoldoutOptions>("holdout", schemas, options);
  checkDivision("holdout", checked);
  refuseTogether("holdout", checked, ["time", "repeats"]);
  return Object.freeze({ method: "holdout", ...checked });
}

/** Trains on `count` samples drawn with replacement, and holds out the rows that each one missed. */
export function bootstraps(count = 25, options?: BootstrapsOptions): Resampling {
  const schemas = { estimate: oneOf("outOfBag", ".632"), ...drawSchemas() };
  const checked = checkOptions<BootstrapsOptions>("bootstraps", schemas, options);
  checkValue("The count of bootstraps", wholeNumber(1, MOST_REPEATS), count);
  return Object.freeze({ method: "bootstraps", count, ...checked });
}

/** Trains on the past and holds out what comes next, at several points in time. */
export function rollingOrigin(options?: RollingOriginOptions): Resampling {
  const length = wholeNumber(1);
  const lengths = { initial: length, horizon: length, step: length, gap: wholeNumber(0), window: length };
  const schemas = { time: columnName(), folds: length, ...lengths };
  return Object.freeze({
    method: "rollingOrigin",
    ...checkOptions<RollingOriginOptions>("rollingOrigin", schemas, options),
  });
}

/** Folds of your own: a fold number for each row, or the name of a column that tells the folds apart. */
export function folds(foldNumberPerRow: ArrayLike<number> | string): Resampling {
  const given: unknown = foldNumberPerRow;
  if (typeof given === "string") return Object.freeze({ method: "folds", folds: given });
  const list = ArrayBuffer.isView(given) ? Array.from(given as Int32Array) : given;
  const schema = v.array(wholeNumber(), "a fold number for each row, or a column name");
  return Object.freeze({ method: "folds", folds: Object.freeze(checkValue("The argument of folds", schema, list)) });
}

/** Scores a forest from one fit, on the rows that each tree did not see. */
export function outOfBag(): Resampling {
  return Object.freeze({ method: "outOfBag" });
}

/** Accepts what one of the plan functions returned, also after a trip through JSON. */
export function resamplingSchema(): v.GenericSchema<unknown, Resampling> {
  const methods = ["kFold", "leaveOneOut", "holdout", "bootstraps", "rollingOrigin", "folds", "outOfBag"];
  const isPlan = (value: unknown): boolean => methods.includes((value as Resampling | null)?.method ?? "");
  return v.pipe(v.custom<Resampling>(isPlan, "a plan such as kFold(10)"), v.transform(rebuild));
}

function rebuild(plan: Resampling): Resampling {
  const without = (...keys: string[]): object =>
    Object.fromEntries(Object.entries(plan).filter(([key]) => key !== "method" && !keys.includes(key)));
  if (plan.method === "kFold") return kFold(plan.k, without("k"));
  if (plan.method === "bootstraps") return bootstraps(plan.count, without("count"));
  if (plan.method === "folds") return folds(plan.folds);
  return plan.method === "outOfBag" ? outOfBag() : { leaveOneOut, holdout, rollingOrigin }[plan.method](without());
}
