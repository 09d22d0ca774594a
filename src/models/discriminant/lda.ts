import * as v from "valibot";
import { alignColumns, formatNumber, type StoredSchema } from "../../common/index.ts";
import { designOf, type Layout } from "../../formula/index.ts";
import { defineLearner, type Family, type LearnerFactory, type ModelFit, type Target } from "../../learner/index.ts";
import type { TableLike } from "../../table/index.ts";
import { linearContributions, linearPredictorSchema, linearScorer, predictLinear } from "../linear-predictor/index.ts";
import { matrixSchema } from "../regression/index.ts";
import { fitLda, type LdaState } from "./fit-linear.ts";
import {
  type DiscriminantGroup,
  type DiscriminantOptions,
  discriminantOptions,
  groupEntries,
  groupsOf,
  printGroups,
} from "./groups.ts";

type LdaFit = ModelFit<DiscriminantOptions, LdaState>;

/** A direction that parts the classes. */
export interface Discriminant {
  /** "LD1", "LD2" and so on. */
  readonly name: string;
  /** By term. They give the discriminant a variance of 1 within classes. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** Its standard deviation between classes over that within. */
  readonly singularValue: number;
  /** Its share of the variance between classes. */
  readonly proportionOfTrace: number;
}

/** What a linear discriminant analysis has besides its predictions. */
export interface LdaFields {
  readonly groups: readonly DiscriminantGroup[];
  readonly discriminants: readonly Discriminant[];
  /** Each row's position along the discriminants, or `null` for a row that cannot be predicted. */
  coordinates(rows: TableLike): (number[] | null)[];
}

function discriminantsOf({ state: { scaling, singularValues }, layout }: LdaFit): Discriminant[] {
  const { names } = designOf(layout);
  const trace = singularValues.reduce((sum, value) => sum + value * value, 0);
  return Array.from(singularValues, (singularValue, axis) => ({
    name: `LD${axis + 1}`,
    coefficients: Object.fromEntries(names.map((name, column) => [name, scaling.values[axis * scaling.rows + column]])),
    singularValue,
    proportionOfTrace: singularValue ** 2 / trace,
  }));
}

function coordinatesOf(fit: LdaFit, data: TableLike): (number[] | null)[] {
  const { predictor, scaling } = fit.state;
  const { frame, rows } = fit.encode(data);
  const count = scaling.columns;
  const axes = { ...predictor, intercepts: new Float64Array(count), slopes: scaling.values };
  const scores = linearScorer(axes, fit.layout)(frame, rows);
  const coordinates = new Array<number[] | null>(frame.rowCount).fill(null);
  for (const [entry, row] of rows.entries())
    coordinates[row] = [...scores.subarray(entry * count, (entry + 1) * count)];
  return coordinates;
}

function summarize(fit: LdaFit): string {
  const discriminants = discriminantsOf(fit);
  if (discriminants.length === 0) return printGroups(fit);
  const table = alignColumns([
    ["", ...discriminants.map(({ name }) => name)],
    ...designOf(fit.layout).names.map((term) => [
      term,
      ...discriminants.map(({ coefficients }) => formatNumber(coefficients[term], 7)),
    ]),
    ["proportion of trace", ...discriminants.map(({ proportionOfTrace }) => proportionOfTrace.toFixed(4))],
  ]);
  return `${printGroups(fit)}\n\nCoefficients of linear discriminants:\n${table}`;
}

function stateSchema(layout: Layout, target: Target): StoredSchema<LdaState> {
  return v.pipe(
    v.object({
      ...groupEntries(layout, target),
      scaling: matrixSchema(designOf(layout).width),
      singularValues: v.instance(Float64Array),
      predictor: linearPredictorSchema(layout, target),
    }),
    v.check(
      ({ scaling, singularValues, predictor }) =>
        scaling.columns === singularValues.length && predictor.coding === "treatment",
      "discriminants that match the design",
    ),
  );
}

/** Wider than this, an unpenalised covariance is slow and seldom the best. */
const MOST_SUGGESTED_COLUMNS = 200;

const ldaFamily: Family<DiscriminantOptions, LdaState, LdaFields, "classification"> = {
  name: "lda",
  options: /* @__PURE__ */ discriminantOptions(),
  tasks: ["classification"],
  missing: "drop",
  fit: fitLda,
  predictor: ({ state, layout, target }) => predictLinear(state.predictor, layout, target),
  fields: (fit) => ({
    get groups(): DiscriminantGroup[] {
      return groupsOf(fit);
    },
    get discriminants(): Discriminant[] {
      return discriminantsOf(fit);
    },
    coordinates: (rows: TableLike) => coordinatesOf(fit, rows),
  }),
  summary: summarize,
  contributions: ({ state }, frame, rows) => linearContributions(state.predictor, frame, rows),
  stateSchema,
  suggest: ({ task, rowCount, width }) =>
    task === "classification" && width <= Math.min(MOST_SUGGESTED_COLUMNS, rowCount / 3) ? [{}] : undefined,
};

/** Linear discriminant analysis, as MASS's: normal classes that share one covariance. */
export const lda: LearnerFactory<DiscriminantOptions, LdaFields, "classification"> = defineLearner(ldaFamily);
