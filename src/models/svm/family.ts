import type { Family, Training } from "../../learner/index.ts";
import { type SvmFields, svmFields, svmSummary } from "./fields.ts";
import { fitSvm, machinesJob } from "./fit.ts";
import { type SvmOptions, settingsOf, svmDesign, svmOptions } from "./options.ts";
import { svmPredictor } from "./predict.ts";
import { type SvmState, stateSchema } from "./state.ts";

/** A fit takes time in the square of the rows, so past this many the grid is coarser. */
const MOST_ROWS_FOR_FINE_GRID = 2000;
/** Gammas are multiples of the default. A linear or polynomial machine is slow, and seldom better, at a high cost. */
const GRIDS = {
  radial: { costs: [0.25, 1, 4, 16, 64], gammas: [1 / 16, 1 / 4, 1, 4] },
  coarse: { costs: [1, 8], gammas: [1 / 4, 1, 4] },
  polynomial: { costs: [0.01, 0.1, 1, 10], gammas: [] },
  linear: { costs: [0.01, 0.1, 1, 10], gammas: [] },
};

async function grid({ rows, frame }: Training, options: SvmOptions): Promise<SvmOptions[]> {
  const { kernel, gamma } = settingsOf(options, svmDesign(frame.layout).width);
  const isLarge = rows.length > MOST_ROWS_FOR_FINE_GRID;
  const { costs, gammas } = GRIDS[kernel === "radial" && isLarge ? "coarse" : kernel];
  const byCost = options.cost === undefined ? costs.map((cost) => ({ cost })) : [{}];
  if (options.gamma !== undefined || gammas.length === 0) return byCost;
  return gammas.flatMap((factor) => byCost.map((candidate) => ({ ...candidate, gamma: factor * gamma })));
}

/** The plainer kernel, then the lower cost, the smoother kernel and the wider tube. */
function compareSimplicity(first: SvmOptions, second: SvmOptions): number {
  const [one, other] = [settingsOf(first, 1), settingsOf(second, 1)];
  const kernels = ["linear", "polynomial", "radial"];
  return (
    kernels.indexOf(one.kernel) - kernels.indexOf(other.kernel) ||
    one.degree - other.degree ||
    one.cost - other.cost ||
    one.gamma - other.gamma ||
    other.epsilon - one.epsilon
  );
}

export const svmFamily: Family<SvmOptions, SvmState, SvmFields> = {
  name: "svm",
  options: /* @__PURE__ */ svmOptions(),
  tasks: ["regression", "classification"],
  missing: "drop",
  jobs: [machinesJob],
  fit: fitSvm,
  predictor: svmPredictor,
  fields: svmFields,
  summary: svmSummary,
  stateSchema,
  grid,
  compareSimplicity,
};
