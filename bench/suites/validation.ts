import { crossValidate, kFold, leaveOneOut, linear, logistic, type Resampling } from "foldwise";
import { benchmark, type Case, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

/** The score is the mean squared error of the held-out values, or of the held-out probabilities. */
function validating(name: string, target: number, shape: Shape, folds?: number): Case {
  const learner = shape.classes ? logistic("y ~ .") : linear("y ~ .");
  const resampling: Resampling = folds ? kFold(folds) : leaveOneOut();
  return benchmark({
    name,
    target,
    data: () => simulate({ ...shape, linear: true }),
    run: (table) => crossValidate(learner, table, { resampling, threads: THREADS }),
    score: ({ metrics }) => (metrics.mse ?? metrics.brier).pooled,
    peers: [{ name: "cv.glm", script: "cv-glm.R", settings: { folds: folds ?? shape.rows } }],
  });
}

export const cases = [
  validating("leave-one-out least squares, 1,000 × 10", 100, { rows: 1000, columns: 10 }),
  validating("leave-one-out least squares, 3,000 × 10", 100, { rows: 3000, columns: 10, categories: 2 }),
  validating("ten-fold least squares, 100,000 × 20", 2, { rows: 100_000, columns: 20 }, 10),
  validating("ten-fold logistic, 20,000 × 20", 2, { rows: 20_000, columns: 20, classes: 2 }, 10),
];
