import type { Training } from "../../learner/index.ts";
import { cholesky, solveCholesky } from "../../math/index.ts";
import {
  decompose,
  listEstimates,
  type Reweighted,
  recounter,
  runPassesNow,
  sampleOf,
  squaresJob,
  squaresOf,
  staysDetermined,
  sweepSums,
  workingCoordinates,
} from "../regression/index.ts";

/** Every resample shares the coordinates of the whole, so each is one sweep and one small solve. */
export function reweightedLinear(training: Training): Reweighted | undefined {
  const sample = sampleOf(training);
  if (sample.design.width >= sample.rows.length) return undefined;
  const decomposition = runPassesNow(decompose(sample, { judgesResponse: false }));
  const { basis, root } = workingCoordinates(decomposition);
  const responseShift = sample.frame.layout.intercept ? decomposition.responseShift : 0;
  const recount = recounter(sample);
  return (counts) => {
    const { gradient, hessian } = runPassesNow(
      sweepSums(squaresJob, { ...squaresOf(recount(counts), responseShift), basis }),
    );
    const factor = cholesky(hessian);
    if (!factor || !staysDetermined(factor, root)) return undefined;
    const estimates = listEstimates(sample, decomposition.kept, solveCholesky(factor, gradient), basis);
    if (responseShift !== 0) estimates[0] += responseShift;
    return estimates;
  };
}
