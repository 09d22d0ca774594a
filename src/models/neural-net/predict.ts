import { allRows } from "../../common/index.ts";
import type { Fit, Predictor } from "../../learner/index.ts";
import { releaseWorkspace } from "../../math/index.ts";
import { applySoftmax } from "../linear-predictor/index.ts";
import { restoreResponse, standardInputs } from "../standardized/index.ts";
import type { NetworkState } from "./fit.ts";
import { BLOCK_ROWS, Network } from "./network.ts";
import type { NeuralNetOptions } from "./options.ts";
import { networkDesign, shapeOf } from "./shape.ts";

export function networkPredictor({ state, options, layout, target }: Fit<NeuralNetOptions, NetworkState>): Predictor {
  const design = networkDesign(layout);
  const shape = shapeOf({ ...options, hidden: state.hidden }, design.width, target);
  const order = allRows(BLOCK_ROWS);
  const scores = Math.max(1, target.classes.length);
  // Of two classes, the first has the score 0.
  const skipped = +(shape.likelihood === "binomial");
  return (frame, rows) => {
    const network = new Network(shape);
    network.weights.set(state.weights);
    const values = new Float64Array(rows.length * scores);
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const block = rows.subarray(start, start + BLOCK_ROWS);
      network.forward(standardInputs(design, state.units, frame, block), order.subarray(0, block.length));
      for (let row = 0; row < block.length; row++) {
        for (let score = skipped; score < scores; score++) {
          values[(start + row) * scores + score] = network.output(row, score - skipped);
        }
      }
    }
    releaseWorkspace(network.workspace);
    return {
      values: target.task === "regression" ? restoreResponse(values, state.units) : applySoftmax(values, scores),
    };
  };
}
