import { FoldwiseError, formatCount, quote } from "../../common/index.ts";
import type { FitContext, Training } from "../../learner/index.ts";
import { fastRandom, hashSeed, releaseWorkspace } from "../../math/index.ts";
import { standardizeTraining, type Units } from "../standardized/index.ts";
import { ADAM_VECTORS, runAdam } from "./adam.ts";
import { LBFGS_VECTORS, runLbfgs } from "./lbfgs.ts";
import { Network } from "./network.ts";
import type { Course } from "./objective.ts";
import { adamOptionsOf, type NeuralNetOptions, settingsOf } from "./options.ts";
import { networkDesign, type Shape, shapeOf } from "./shape.ts";

export interface NetworkState extends Course {
  readonly units: Units;
  /** With the layers' sizes in it, a stored state can be checked by itself. */
  readonly hidden: readonly number[];
  readonly weights: Float64Array;
}

const MOST_WEIGHTS = 2_000_000;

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
  const network = new Network(shape, isAdam ? ADAM_VECTORS : LBFGS_VECTORS);
  drawWeights(shape, context.seed, network.weights);
  const objective = { network, data, ridge: ridgeOf(shape, settings.decay) };
  const course = await (isAdam
    ? runAdam(objective, training, settings, context)
    : runLbfgs(objective, settings.iterations, context));
  const weights = network.weights.slice();
  releaseWorkspace(network.workspace);
  if (weights.every(Number.isFinite)) return { ...course, units, hidden: settings.hidden, weights };
  throw new FoldwiseError("fit-failed", 'The weights of the network grew without bound. Lower "learningRate".');
}
