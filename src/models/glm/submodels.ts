import { identityMatrix, zeroMatrix } from "../../math/index.ts";
import { pickDesignColumns } from "../linear-predictor/index.ts";
import { type Decomposition, type Passes, project, type Submodel, sweepSums } from "../regression/index.ts";
import type { Baseline } from "./baseline.ts";
import { maximizeFirth, penalizedDeviance } from "./firth.ts";
import { firstIterate, maximize } from "./newton.ts";
import { type Likelihood, likelihoodJob } from "./row-terms.ts";

function* leastDeviance(likelihood: Likelihood, baseline: Baseline): Passes<number> {
  if (likelihood.basis?.columns === 0) return (yield* sweepSums(likelihoodJob, likelihood)).deviance;
  return (yield* maximize(likelihood, yield* firstIterate(likelihood, baseline), baseline)).deviance;
}

/** The deviance with nothing but the offset and, if the model has one, the intercept. */
export function* nullDeviance(likelihood: Likelihood, baseline: Baseline): Passes<number> {
  const { frame, design } = likelihood.sample;
  if (frame.layout.intercept && !frame.offset) return baseline.deviance;
  const sample = {
    ...likelihood.sample,
    design: pickDesignColumns(design, []),
    shifts: new Float64Array(1),
    factors: [],
    dense: [0],
  };
  return yield* leastDeviance(
    { ...likelihood, sample, basis: frame.layout.intercept ? identityMatrix(1) : zeroMatrix(1, 0) },
    baseline,
  );
}

/** The fit on the columns that `uses` accepts. Under Firth's penalty its deviance is the penalised one, up to a constant. */
export function* fitSubmodel(
  { likelihood, baseline, decomposition }: { likelihood: Likelihood; baseline: Baseline; decomposition: Decomposition },
  uses: (column: number) => boolean,
  isFirth: boolean,
): Passes<Submodel> {
  const { design, frame } = likelihood.sample;
  const { basis } = project(decomposition, design, frame.layout, uses);
  const deviance = isFirth
    ? penalizedDeviance((yield* maximizeFirth(likelihood, decomposition, basis)).last)
    : yield* leastDeviance({ ...likelihood, basis }, baseline);
  return { rank: basis.columns * likelihood.outputs, deviance };
}
