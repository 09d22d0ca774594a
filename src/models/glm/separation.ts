import { designMatrix } from "../../formula/index.ts";
import {
  dotProduct,
  type Matrix,
  mirrorUpper,
  multiply,
  multiplyVector,
  pickColumns,
  symmetricEigen,
  transpose,
} from "../../math/index.ts";
import { pickDesignColumns } from "../linear-predictor/index.ts";
import {
  type Decomposition,
  listNames,
  type Passes,
  rowSquares,
  type Sample,
  sweepSums,
  totalWeight,
  unshiftRoot,
  workingCoordinates,
} from "../regression/index.ts";
import { advance, type Iterate, type Maximum } from "./newton.ts";
import { forEachOutput } from "./outputs.ts";
import { type Likelihood, likelihoodJob } from "./row-terms.ts";

/** Under separation every step moves some row's η by about 1. At a true maximum the moves die out at once. */
const LEAST_SQUARED_MOVE = 1e-3;
/** With this little deviance left to gain, the separated rows stand out from all others. */
const MOST_REMAINING_GAIN = 1e-7;
const LEAST_EXTRA_STEPS = 3;
const MOST_EXTRA_STEPS = 40;
const LEAST_OVERLAP = 1e-11;
const LEAST_UNBOUNDED_SHARE = 1e-8;

/** Iterates on while the coefficients keep moving. There is no result if they come to rest. */
function* runAway(likelihood: Likelihood, root: Matrix, from: Iterate): Passes<Iterate | undefined> {
  const meanWeight = totalWeight(likelihood.sample) / likelihood.sample.rows.length;
  let last = from;
  for (let steps = 0; steps < MOST_EXTRA_STEPS; steps++) {
    const moves = multiplyVector(root, last.step);
    if (!last.isDamped && dotProduct(moves, moves) < LEAST_SQUARED_MOVE * meanWeight) return undefined;
    if (steps >= LEAST_EXTRA_STEPS && last.decrement < MOST_REMAINING_GAIN * meanWeight) break;
    const move = yield* advance(likelihood, last);
    if (!move) break;
    last = move.to;
  }
  return last;
}

/** The positions of the estimates that the rows which are not predicted perfectly leave undetermined (Geyer, 2009). */
function* unboundedEstimates(
  likelihood: Likelihood,
  { basis, shifts }: Decomposition,
  coefficients: Float64Array,
): Passes<number[]> {
  const { hessian } = yield* sweepSums(likelihoodJob, { ...likelihood, coefficients, mode: "overlap" });
  const bases = forEachOutput(basis, likelihood.outputs);
  const overlap = likelihood.basis
    ? mirrorUpper(hessian)
    : multiply(transpose(bases), multiply(mirrorUpper(hessian), bases));
  const { values, vectors } = symmetricEigen(overlap);
  const free = pickColumns(
    vectors,
    Array.from(values.keys()).filter((k) => values[k] < LEAST_OVERLAP),
  );
  const whole = rowSquares(unshiftRoot(bases, shifts));
  const unbounded = rowSquares(unshiftRoot(multiply(bases, free), shifts));
  const isCoefficient = (position: number): boolean =>
    likelihood.sample.frame.layout.intercept || position % shifts.length > 0;
  return Array.from(whole.keys()).filter(
    (position) => isCoefficient(position) && unbounded[position] > LEAST_UNBOUNDED_SHARE * whole[position],
  );
}

/** The maximum, pursued further if it lies at infinity, and the positions of the estimates that go there. */
export function* diagnoseSeparation(
  likelihood: Likelihood,
  decomposition: Decomposition,
  maximum: Maximum,
): Passes<{ maximum: Maximum; separated: number[] }> {
  const root = forEachOutput(workingCoordinates(decomposition).root, likelihood.outputs);
  const last = yield* runAway(likelihood, root, maximum.last);
  const separated = last ? yield* unboundedEstimates(likelihood, decomposition, last.coefficients) : [];
  if (!last || separated.length === 0) return { maximum, separated };
  return {
    maximum: { ...maximum, coefficients: last.coefficients, deviance: last.deviance, before: last, last },
    separated,
  };
}

/** Whether some class lies wholly to one side of all the others along a column, ties allowed. */
function separatesAlone({ design, frame, rows, response }: Sample, column: number, classCount: number): boolean {
  const values = designMatrix(pickDesignColumns(design, [column]), frame, rows);
  const least = new Array<number>(classCount).fill(Infinity);
  const most = new Array<number>(classCount).fill(-Infinity);
  for (const [entry, value] of values.entries()) {
    const k = Math.min(classCount - 1, Math.ceil(response[entry]));
    least[k] = Math.min(least[k], value);
    most[k] = Math.max(most[k], value);
  }
  return least.some(
    (_, k) => most.every((end, l) => l === k || end <= least[k]) || least.every((end, l) => l === k || end >= most[k]),
  );
}

export function separationNote({ sample, family, outputs, link }: Likelihood, separated: readonly number[]): string {
  const columns = [...new Set(separated.map((position) => (position % sample.shifts.length) - 1))].filter(
    (column) => column >= 0,
  );
  const alone = columns.filter((column) => separatesAlone(sample, column, outputs + 1));
  const names = (alone.length > 0 ? alone : columns).map((column) => sample.design.names[column]);
  const cause =
    names.length === 0 ? "the intercept predicts" : `${listNames(names)} predict${names.length === 1 ? "s" : ""}`;
  const remedy =
    link === "logit" && outputs === 1 ? "firth: true gives finite estimates" : "ridge gives finite estimates";
  const rows = family === "poisson" ? "zero counts" : "rows";
  return `Separation: ${cause} some ${rows} perfectly. The estimates that this drives to infinity are arbitrary, and their standard errors and p-values are withheld. Likelihood-ratio tests still hold, and ${remedy}.`;
}
