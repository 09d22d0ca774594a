import * as v from "valibot";
import { counted, formatNumber, type StoredSchema, storedCount } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Family, ModelFit, Target, Training } from "../../learner/index.ts";
import { unitsSchema } from "../standardized/index.ts";
import { fitNetwork, type NetworkState, networkJob } from "./fit.ts";
import { isHidden, type NeuralNetOptions, neuralNetOptions, type Settings, settingsOf } from "./options.ts";
import { networkPredictor } from "./predict.ts";
import { networkDesign, shapeOf } from "./shape.ts";

type Fitted = ModelFit<NeuralNetOptions, NetworkState>;

/** One unit of a network. The first layer reads standardised inputs, and a numeric output is standardised too. */
export interface NeuralNetUnit {
  readonly bias: number;
  /** One for each unit of the layer before, or for each of `terms`. */
  readonly weights: readonly number[];
}

/** What a model of `neuralNet` adds to every model's fields. */
export interface NeuralNetFields {
  /** The names of the inputs. */
  readonly terms: readonly string[];
  readonly hidden: readonly number[];
  readonly decay: number;
  readonly solver: Settings["solver"];
  readonly weightCount: number;
  /** Steps of "lbfgs", or passes of "adam" up to the one that was kept. */
  readonly iterations: number;
  /** False when the limit on iterations ended the fit. */
  readonly converged: boolean;
  /** The units of each hidden layer, and then the outputs. */
  layers(): NeuralNetUnit[][];
}

/** Past this many rows the grid is coarser, and leans to larger networks. */
const MOST_ROWS_FOR_FINE_GRID = 2000;

function layersOf({ state, target }: Fitted): NeuralNetUnit[][] {
  return shapeOf(state, state.units.centres.length, target).layers.map(({ inputs, units, start }) =>
    Array.from({ length: units }, (_unit, index) => {
      const [bias, ...weights] = state.weights.subarray(
        start + index * (inputs + 1),
        start + (index + 1) * (inputs + 1),
      );
      return { bias, weights };
    }),
  );
}

function fields(fit: Fitted): NeuralNetFields {
  const { decay, solver } = settingsOf(fit.options, fit.rowCount);
  const { hidden, weights, iterations, converged } = fit.state;
  const terms = [...networkDesign(fit.layout).names];
  return {
    terms,
    hidden: [...hidden],
    decay,
    solver,
    weightCount: weights.length,
    iterations,
    converged,
    layers: () => layersOf(fit),
  };
}

function summary({ state, options, target, rowCount }: Fitted): string {
  const { activation, decay, solver } = settingsOf(options, rowCount);
  const { layers, weightCount } = shapeOf(state, state.units.centres.length, target);
  const sizes = [layers[0].inputs, ...layers.map(({ units }) => units)].join("-");
  const steps =
    solver === "adam"
      ? `${counted(state.iterations, "pass", "passes")} of Adam`
      : `${counted(state.iterations, "step")} of L-BFGS`;
  const end = !state.converged
    ? "ended by the limit on iterations"
    : solver === "adam"
      ? "chosen by early stopping"
      : "converged";
  return `A ${sizes} network of ${activation} units, with ${counted(weightCount, "weight")} and decay ${formatNumber(decay)}\n${steps}, ${end}`;
}

function stateSchema(layout: Layout, target: Target): StoredSchema<NetworkState> {
  const design = networkDesign(layout);
  const parts: StoredSchema<NetworkState> = v.object({
    units: unitsSchema(design),
    hidden: v.pipe(
      v.array(storedCount()),
      v.check((sizes) => isHidden(sizes)),
    ),
    weights: v.instance(Float64Array),
    iterations: storedCount(),
    converged: v.boolean(),
  });
  const isConsistent = (state: NetworkState): boolean =>
    shapeOf(state, design.width, target).weightCount === state.weights.length;
  return v.pipe(parts, v.check(isConsistent, "weights that match the layers"));
}

async function grid({ rows }: Training, options: NeuralNetOptions): Promise<NeuralNetOptions[]> {
  const isLarge = rows.length > MOST_ROWS_FOR_FINE_GRID;
  const sizes = options.hidden === undefined ? (isLarge ? [8, 24] : [2, 4, 12]).map((hidden) => ({ hidden })) : [{}];
  const { decay } = settingsOf(options);
  const factors = isLarge ? [1 / 3, 10 / 3] : [1 / 10, 1 / 3, 1, 10 / 3];
  const decays =
    options.decay === undefined ? factors.map((factor) => ({ decay: Number((factor * decay).toPrecision(2)) })) : [{}];
  return decays.flatMap((penalty) => sizes.map((size) => ({ ...size, ...penalty })));
}

/** Fewer layers, then fewer units, then more decay. */
function compareSimplicity(first: NeuralNetOptions, second: NeuralNetOptions): number {
  const [one, other] = [settingsOf(first), settingsOf(second)];
  const unitCount = ({ hidden }: Settings): number => hidden.reduce((sum, units) => sum + units);
  return one.hidden.length - other.hidden.length || unitCount(one) - unitCount(other) || other.decay - one.decay;
}

export const neuralNetFamily: Family<NeuralNetOptions, NetworkState, NeuralNetFields> = {
  name: "neuralNet",
  options: /* @__PURE__ */ neuralNetOptions(),
  tasks: ["regression", "classification"],
  missing: "drop",
  jobs: [networkJob],
  fit: fitNetwork,
  predictor: networkPredictor,
  fields,
  summary,
  stateSchema,
  grid,
  compareSimplicity,
};
