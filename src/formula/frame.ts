import { FoldwiseError } from "../common/index.ts";
import type { Label } from "../table/index.ts";

/** A formula as text, or its parts by name. Without `predictors`, every other column is one. */
export type FormulaInput = string | { readonly response: string; readonly predictors?: readonly string[] };

/** The codes of a categorical feature that name no level. Both are negative, so one test finds either. */
export const MISSING = -1;
export const UNSEEN = -2;

interface FeatureNames {
  /** As R names it: `weight`, `log(weight)`, `poly(weight, 2)1`. */
  readonly name: string;
  /** The formula's variable that it belongs to. A basis such as `poly(weight, 2)` has several features. */
  readonly variable: string;
  /** The table's columns that it is computed from. */
  readonly sources: readonly string[];
}

export interface NumericFeature extends FeatureNames {
  readonly kind: "numeric";
  readonly isDate: boolean;
}

export interface CategoricalFeature extends FeatureNames {
  readonly kind: "categorical";
  /** The levels that the training rows have. The first is the reference. */
  readonly levels: readonly Label[];
  /** Each level's share of the training rows, which gives an unseen level its average effect. */
  readonly shares: Float64Array;
}

/** One predictor as a tree sees it. */
export type Feature = NumericFeature | CategoricalFeature;

/** A main effect or an interaction of variables. */
export interface Term {
  readonly label: string;
  readonly variables: readonly string[];
}

/** What the predictors of a model are, without their values. */
export interface Layout {
  readonly features: readonly Feature[];
  readonly terms: readonly Term[];
  readonly intercept: boolean;
  readonly hasOffset: boolean;
}

/** The predictors of every row of a table. A plain numeric column is the table's own array, so never write to one. */
export interface Frame {
  readonly layout: Layout;
  readonly rowCount: number;
  /** For each feature: finite numbers with NaN for missing, or level codes with `MISSING` and `UNSEEN`. */
  readonly values: readonly (Float64Array | Int32Array)[];
  readonly offset?: Float64Array;
}

/** For a model that has no place for an offset. */
export function refuseOffset(owner: string, { layout }: Frame): void {
  if (!layout.hasOffset) return;
  throw new FoldwiseError("unsupported", `${owner} cannot use an offset. Remove offset() from the formula.`);
}
