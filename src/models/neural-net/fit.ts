import { allRows, FoldwiseError, formatCount, quote } from "../../common/index.ts";
import { type Context, type Job, runTasks } from "../../execution/index.ts";
import type { FitContext, Training } from "../../learner/index.ts";
import { fastRandom, hashSeed, releaseWorkspace } from "../../math/index.ts";
import { dealFolds } from "../inner-folds/index.ts";
import { standardizeTraining, type Units } from "../standardized/index.ts";
import { ADAM_VECTORS, runAdam } from "./adam.ts";
import { LBFGS_VECTORS, runLbfgs } from "./lbfgs.ts";
import { Network } from "./network.ts";
import type { Course } from "./objective.ts";
import { adamOptionsOf, type NeuralNetOptions, type Settings, settingsOf } from "./options.ts";
import { networkDesign, type Shape, shapeOf } from "./shape.ts";
import { createSite, type Site, Team } from "./team.ts";

export interface NetworkState extends Course {
  readonly units: Units;
  /** With the layers' sizes in it, a stored state can be checked by itself. */
  readonly hidden: readonly number[];
  readonly weights: Float64Array;
}

interface Plan {
  readonly site: Site;
  readonly settings: Settings;
  readonly folds?: Uint8Array;
}

type Trained = Omit<NetworkState, "units" | "hidden">;

const MOST_WEIGHTS = 2_000_000;
/** Early stopping holds one of these out. */
const FOLDS = 10;

/** Uniform, with the variance that keeps signals alike in size from layer to layer (Glorot and Bengio, 2010). */
function drawWeights({ layers }: Shape, seed: number, weights: Float64Array): void {
  const stream = fastRandom(hashSeed(seed, 1));
  for (const { inputs, units, start } of layers) {
    const reach = Math.sqrt(6 / (inputs + units));
    for (let index = 0; index < (inputs + 1) * units; index++)
      weights[start + index] = reach * (2 * stream.uniform() - 1);
  }
}

/** nnet adds its penalty to the whole squared error, which is twice the loss here, or to minus the log-likelihood. */
export function ridgeOf({ likelihood }: Shape, decay: number): number {
  return likelihood === "gaussian" ? decay : 2 * decay;
}

async function lead(team: Team, { site, settings, folds }: Plan, context: Context): Promise<Trained> {
  const { shape, data } = site;
  drawWeights(shape, context.seed, team.network.weights);
  const objective = { team, rows: allRows(data.response.length), ridge: ridgeOf(shape, settings.decay) };
  try {
    const course =
      settings.solver === "adam"
        ? await runAdam(objective, folds, settings, context)
        : await runLbfgs(objective, settings.iterations, context);
    return { ...course, weights: team.network.weights.slice() };
  } finally {
    team.crew.dismiss();
  }
}

/** Task 0 leads the fit, and each other task is a thread that helps until it ends. */
export const networkJob: Job<Plan, number, Trained | undefined> = {
  name: "neural-net",
  local: true,
  start: (plan: Plan) => async (member: number, context: Context) => {
    const spareVectors = plan.settings.solver === "adam" ? ADAM_VECTORS : LBFGS_VECTORS;
    const team = new Team(plan.site, new Network(plan.site.shape, member === 0 ? spareVectors : 0), member);
    const trained = member === 0 ? await lead(team, plan, context) : void team.crew.help();
    releaseWorkspace(team.network.workspace);
    return trained;
  },
};

export async function fitNetwork(
  training: Training,
  options: NeuralNetOptions,
  context: FitContext,
): Promise<NetworkState> {
  const settings = settingsOf(options, training.rows.length);
  const design = networkDesign(training.frame.layout);
  const shape = shapeOf(options, design.width, training.target);
  if (shape.weightCount > MOST_WEIGHTS) {
    const problem = `The network would have ${formatCount(shape.weightCount)} weights, and the limit is ${formatCount(MOST_WEIGHTS)}.`;
    throw new FoldwiseError("limit-exceeded", `${problem} Use fewer hidden units, columns or levels.`);
  }
  const isAdam = settings.solver === "adam";
  if (!isAdam)
    for (const name of adamOptionsOf(options)) context.note(`The solver "lbfgs" has no use for ${quote(name)}.`);

  const [data, units] = standardizeTraining("neuralNet", design, training, "standardize");
  const sweepRows = Math.min(training.rows.length, isAdam ? settings.batchSize : Infinity);
  const site = createSite(shape, data, sweepRows, context.threads);
  const folds = isAdam && settings.earlyStopping ? dealFolds(training, FOLDS, context.seed) : undefined;
  const [trained] = await runTasks(networkJob, { site, settings, folds }, [...allRows(site.threads)], context);
  if (trained?.weights.every(Number.isFinite)) return { ...trained, units, hidden: settings.hidden };
  throw new FoldwiseError("fit-failed", 'The weights of the network grew without bound. Lower "learningRate".');
}
