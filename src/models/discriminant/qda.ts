import * as v from "valibot";
import { counted, FoldwiseError, formatCount, quote } from "../../common/index.ts";
import { type Design, designOf, fillDesign } from "../../formula/index.ts";
import {
  defineLearner,
  type Family,
  type Fit,
  type FitContext,
  type LearnerFactory,
  type Predictor,
  type Training,
} from "../../learner/index.ts";
import {
  BLOCK_ROWS,
  borrowWorkspace,
  cholesky,
  invertUpper,
  type Matrix,
  pivotedQr,
  type Workspace,
} from "../../math/index.ts";
import type { Label } from "../../table/index.ts";
import { applySoftmax } from "../linear-predictor/index.ts";
import { doublesSchema } from "../regression/index.ts";
import {
  type DiscriminantGroup,
  type DiscriminantOptions,
  discriminantOptions,
  type Groups,
  groupEntries,
  groupsOf,
  printGroups,
  priorsOf,
} from "./groups.ts";
import { type ClassMoments, checkedDesign, classMoments, correlationOf } from "./moments.ts";

interface QdaState extends Groups {
  /** For each class, the upper triangle that turns the centred columns into uncorrelated ones of variance 1. */
  readonly whiteners: readonly Float64Array[];
}

/** What a quadratic discriminant analysis has besides its predictions. */
export interface QdaFields {
  readonly groups: readonly DiscriminantGroup[];
}

/** A column is redundant when the earlier ones leave it less than this share of its variance. */
const TOLERANCE = 1e-12;
const MOST_ENTRIES = 50_000_000;
/** Multiplying a few columns at a time skips most of a triangle's zeros. */
const PANEL_COLUMNS = 8;

async function fitQda(training: Training, options: DiscriminantOptions, context: FitContext): Promise<QdaState> {
  const design = checkedDesign("qda", training);
  const { target } = training;
  if (target.classes.length * design.width ** 2 > MOST_ENTRIES) {
    const problem = `The covariances of qda would pass their limit of ${formatCount(MOST_ENTRIES)} numbers.`;
    throw new FoldwiseError("limit-exceeded", `${problem} Use lda, or fewer columns.`);
  }
  const [means, whiteners]: Float64Array[][] = [[], []];
  const weights: number[] = [];
  for (const moments of classMoments(design, training)) {
    whiteners.push(whitenerOf(moments, design, target.classes[means.length]));
    means.push(moments.means);
    weights.push(moments.weight);
    if (context.due()) await context.pause();
  }
  return { priors: priorsOf(options, target, weights), means, whiteners };
}

function whitenerOf(
  { rowCount, scatter, degrees }: ClassMoments,
  { width, names }: Design,
  label: Label,
): Float64Array {
  if (rowCount <= width) {
    const problem = `The class ${quote(label)} has ${counted(rowCount, "row")}, and qda needs more than the ${counted(width, "column")} of the design.`;
    throw new FoldwiseError("too-little-data", `${problem} Use lda, or fewer predictors.`);
  }
  const { sds, correlation } = correlationOf(scatter, degrees);
  const factor = cholesky(correlation, TOLERANCE);
  if (factor) return invertUpper(factor).values.map((value, at) => value / sds[at % width]);
  const column = redundantColumn(correlation);
  const cause = `${quote(names[column])} ${sds[column] === 0 ? "is constant" : "follows from other predictors"}`;
  const problem = `The covariance of the class ${quote(label)} is singular: within it, ${cause}.`;
  throw new FoldwiseError("fit-failed", `${problem} Remove that predictor, or use lda.`);
}

/** The first column that the earlier ones determine. */
function redundantColumn(correlation: Matrix): number {
  const { order, rank } = pivotedQr(correlation, 1e-9);
  return order[Math.min(rank, order.length - 1)];
}

/** Where things lie in kernel memory: blocks of `width` columns, `stride` apart, and then one class's whitener. */
interface Places {
  readonly width: number;
  readonly stride: number;
  readonly centred: number;
  readonly whitened: number;
  readonly distances: number;
  readonly whitener: number;
}

/** Each row's squared Mahalanobis distance from one class. The block of rows lies at position 0. */
function measureDistances(workspace: Workspace, places: Places, count: number, means: Float64Array): void {
  const { values, standardize, addProduct, multiplyEach, axpy } = workspace;
  const { width, stride, centred, whitened, distances, whitener } = places;
  values.copyWithin(centred, 0, centred).fill(0, whitened, whitener);
  for (let column = 0; column < width; column++) standardize(centred + column * stride, means[column], 1, count);
  for (let first = 0; first < width; first += PANEL_COLUMNS) {
    const end = Math.min(width, first + PANEL_COLUMNS);
    addProduct(
      centred,
      stride,
      whitener + first * width,
      1,
      width,
      whitened + first * stride,
      stride,
      count,
      end,
      end - first,
    );
  }
  multiplyEach(whitened, whitened, whitened, width * stride);
  for (let column = 0; column < width; column++) axpy(1, whitened + column * stride, distances, count);
}

function predictQda({ state: { priors, means, whiteners }, layout }: Fit<DiscriminantOptions, QdaState>): Predictor {
  const design = designOf(layout);
  const { width } = design;
  // A whitener's diagonal multiplies to one over the root of the covariance's determinant.
  const constants = priors.map((prior, position) =>
    means[position].reduce(
      (sum, _, column) => sum + Math.log(whiteners[position][column * (width + 1)]),
      Math.log(prior),
    ),
  );
  return (frame, rows) => {
    const scores = new Float64Array(rows.length * priors.length);
    const stride = Math.min(BLOCK_ROWS, rows.length);
    const block = width * stride;
    const places = {
      width,
      stride,
      centred: block,
      whitened: 2 * block,
      distances: 3 * block,
      whitener: 3 * block + stride,
    };
    borrowWorkspace(places.whitener + width * width, (workspace) => {
      for (let start = 0; start < rows.length; start += stride) {
        const count = Math.min(stride, rows.length - start);
        fillDesign(design, frame, rows, start, count, workspace.values, stride);
        for (let position = 0; position < priors.length; position++) {
          workspace.values.set(whiteners[position], places.whitener);
          measureDistances(workspace, places, count, means[position]);
          for (let index = 0; index < count; index++) {
            scores[(start + index) * priors.length + position] =
              constants[position] - workspace.values[places.distances + index] / 2;
          }
        }
      }
    });
    return { values: applySoftmax(scores, priors.length) };
  };
}

/** Each class needs many rows for each column before its own covariance pays. */
const SUGGESTED_ROWS_PER_COLUMN = 10;
const MOST_SUGGESTED_COLUMNS = 50;

const qdaFamily: Family<DiscriminantOptions, QdaState, QdaFields, "classification"> = {
  name: "qda",
  options: /* @__PURE__ */ discriminantOptions(),
  tasks: ["classification"],
  missing: "drop",
  fit: fitQda,
  predictor: predictQda,
  fields: (fit) => ({
    get groups(): DiscriminantGroup[] {
      return groupsOf(fit);
    },
  }),
  summary: printGroups,
  stateSchema: (layout, target) =>
    v.object({
      ...groupEntries(layout, target),
      whiteners: v.pipe(v.array(doublesSchema(designOf(layout).width ** 2)), v.length(target.classes.length)),
    }),
  suggest: ({ task, rowCount, width, featureCount, classCount }) => {
    const most = Math.min(MOST_SUGGESTED_COLUMNS, rowCount / (SUGGESTED_ROWS_PER_COLUMN * classCount));
    return task === "classification" && width === featureCount && width <= most ? [{}] : undefined;
  },
};

/** Quadratic discriminant analysis, as MASS's: normal classes, each with a covariance of its own. */
export const qda: LearnerFactory<DiscriminantOptions, QdaFields, "classification"> = defineLearner(qdaFamily);
