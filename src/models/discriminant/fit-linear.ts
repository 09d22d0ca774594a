import { counted, FoldwiseError, quote } from "../../common/index.ts";
import type { Design } from "../../formula/index.ts";
import type { FitContext, Target, Training } from "../../learner/index.ts";
import {
  dotProduct,
  type Matrix,
  matrixColumn,
  multiply,
  multiplyTransposed,
  multiplyVector,
  svd,
  symmetricEigen,
  zeroMatrix,
} from "../../math/index.ts";
import type { LinearPredictor } from "../linear-predictor/index.ts";
import { type DiscriminantOptions, type Groups, priorsOf } from "./groups.ts";
import { checkedDesign, classMoments, correlationOf } from "./moments.ts";

export interface LdaState extends Groups {
  /** One column for each discriminant. Within classes, each has variance 1. */
  readonly scaling: Matrix;
  /** For each discriminant, its standard deviation between classes over that within. */
  readonly singularValues: Float64Array;
  readonly predictor: LinearPredictor;
}

/** MASS's tolerance: a direction whose standard deviation is a smaller share than this counts as absent. */
const TOLERANCE = 1e-4;

export async function fitLda(training: Training, options: DiscriminantOptions, context: FitContext): Promise<LdaState> {
  const design = checkedDesign("lda", training);
  const { target, rows } = training;
  if (rows.length <= target.classes.length) {
    const found = `${counted(rows.length, "row")} for ${target.classes.length} classes`;
    throw new FoldwiseError("too-little-data", `lda needs more rows than classes, and has ${found}.`);
  }
  const pooled = zeroMatrix(design.width, design.width);
  const means: Float64Array[] = [];
  const weights: number[] = [];
  let degrees = 0;
  for (const moments of classMoments(design, training)) {
    for (let at = 0; at < pooled.values.length; at++) pooled.values[at] += moments.scatter.values[at];
    means.push(moments.means);
    weights.push(moments.weight);
    degrees += moments.degrees;
    if (context.due()) await context.pause();
  }
  const groups = { priors: priorsOf(options, target, weights), means };
  const centres = centresOf(groups);
  const whitener = whitenerOf(pooled, degrees, design, means, context);
  const offsets = means.map((ofClass) => ofClass.map((value, column) => value - centres[column]));
  const whitened = offsets.map((offset) => multiplyTransposed(whitener, offset));
  return {
    ...groups,
    ...discriminantsOf(whitener, whitened, groups.priors, rows.length),
    predictor: predictorOf(whitener, whitened, groups.priors, centres, target),
  };
}

function centresOf({ priors, means }: Groups): Float64Array {
  return means[0].map((first, column) =>
    means.reduce((sum, ofClass, position) => sum + priors[position] * (ofClass[column] - first), first),
  );
}

/** The matrix that turns the columns into ones that are uncorrelated, with variance 1, within classes. */
function whitenerOf(
  pooled: Matrix,
  degrees: number,
  { width, names }: Design,
  means: readonly Float64Array[],
  context: FitContext,
): Matrix {
  const { sds, correlation } = correlationOf(pooled, degrees);
  const separator = sds.findIndex(
    (sd, column) => sd === 0 && means.some((ofClass) => ofClass[column] !== means[0][column]),
  );
  if (separator >= 0) {
    const problem = `${quote(names[separator])} is constant within each class but differs between them, so the covariance is singular.`;
    throw new FoldwiseError("fit-failed", `${problem} It may give the class away: remove it, or use a tree.`);
  }
  const { values, vectors } = symmetricEigen(correlation);
  const rank = values.filter((value) => value > TOLERANCE ** 2).length;
  if (rank < width) {
    context.note(
      `The predictors are collinear within classes: ${counted(width, "column")} span ${counted(rank, "direction")}, and only those are used.`,
    );
  }
  const entries = vectors.values.slice(0, width * rank).map((value, at) => {
    const sd = sds[at % width];
    return sd > 0 ? value / (sd * Math.sqrt(values[Math.floor(at / width)])) : 0;
  });
  return { rows: width, columns: rank, values: entries };
}

/** The principal axes of the whitened class means. Each is signed so that the last class lies on its positive side. */
function discriminantsOf(
  whitener: Matrix,
  whitened: readonly Float64Array[],
  priors: Float64Array,
  rowCount: number,
): Pick<LdaState, "scaling" | "singularValues"> {
  const rank = whitener.columns;
  const between = zeroMatrix(rank, priors.length);
  for (const [position, ofClass] of whitened.entries()) {
    const factor = Math.sqrt((rowCount * priors[position]) / (priors.length - 1));
    matrixColumn(between, position).set(ofClass.map((value) => value * factor));
  }
  const { u, values } = svd(between);
  const singularValues = values.slice(0, priors.length - 1).filter((value) => value > TOLERANCE * values[0]);
  const axes = zeroMatrix(rank, singularValues.length);
  for (let axis = 0; axis < axes.columns; axis++) {
    const direction = matrixColumn(u, axis);
    const sign = dotProduct(direction, whitened[priors.length - 1]) < 0 ? -1 : 1;
    matrixColumn(axes, axis).set(direction.map((value) => sign * value));
  }
  return { scaling: multiply(whitener, axes), singularValues };
}

/** With one covariance for all classes, the log of the posterior is linear up to a term that they share. */
function predictorOf(
  whitener: Matrix,
  whitened: readonly Float64Array[],
  priors: Float64Array,
  centres: Float64Array,
  { positive }: Target,
): LinearPredictor {
  const intercepts = priors.map(
    (prior, position) => Math.log(prior) - dotProduct(whitened[position], whitened[position]) / 2,
  );
  const slopes = whitened.map((ofClass) => multiplyVector(whitener, ofClass));
  const shared = { coding: "treatment", centres } as const;
  if (priors.length > 2 || positive < 0) {
    return { ...shared, link: "softmax", intercepts, slopes: Float64Array.from(slopes.flatMap((row) => [...row])) };
  }
  return {
    ...shared,
    link: "logit",
    intercepts: Float64Array.of(intercepts[positive] - intercepts[1 - positive]),
    slopes: slopes[positive].map((slope, column) => slope - slopes[1 - positive][column]),
  };
}
