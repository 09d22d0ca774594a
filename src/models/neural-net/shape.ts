import { type Design, designOf, type Layout } from "../../formula/index.ts";
import type { Target } from "../../learner/index.ts";
import { type NeuralNetOptions, type Settings, settingsOf } from "./options.ts";

/** The weights into one layer lie unit after unit, each unit's bias first, as in R's nnet. */
export interface Layer {
  readonly inputs: number;
  readonly units: number;
  /** Its first weight's place among all weights. */
  readonly start: number;
}

export interface Shape {
  /** The last gives the outputs. */
  readonly layers: readonly Layer[];
  readonly weightCount: number;
  readonly activation: Settings["activation"];
  /** Two classes have one output, the log-odds of the second. */
  readonly likelihood: "gaussian" | "binomial" | "multinomial";
}

/** With an input for every level, weight decay treats all levels alike. */
export function networkDesign(layout: Layout): Design {
  return designOf(layout, { coding: "indicators" });
}

export function shapeOf(
  options: NeuralNetOptions,
  width: number,
  { task, classes }: Pick<Target, "task" | "classes">,
): Shape {
  const { hidden, activation } = settingsOf(options);
  const likelihood = task === "regression" ? "gaussian" : classes.length === 2 ? "binomial" : "multinomial";
  const sizes = [width, ...hidden, likelihood === "multinomial" ? classes.length : 1];
  const layers: Layer[] = [];
  let weightCount = 0;
  for (const [index, units] of sizes.slice(1).entries()) {
    layers.push({ inputs: sizes[index], units, start: weightCount });
    weightCount += (sizes[index] + 1) * units;
  }
  return { layers, weightCount, activation, likelihood };
}
