import { alignColumns, counted, formatNumber } from "../../common/index.ts";
import { type Loss, lossFor } from "./objective.ts";
import { DEFAULT_LEARNING_RATE } from "./options.ts";
import type { BoostFit } from "./predict.ts";

/** What a boosted model has beyond every model's fields. */
export interface BoostFields {
  /** The number of rounds. Each grew one tree, or one for each class when there are more than two. */
  readonly trees: number;
  readonly loss: Loss;
  /** Each predictor's share of the splits' gain on the training rows, largest first. */
  readonly gains: readonly { readonly feature: string; readonly share: number }[];
}

const MOST_LISTED = 15;

export function boostFields({ state, options, layout, target }: BoostFit): BoostFields {
  const total = state.gains.reduce((sum, gain) => sum + gain, 0) || 1;
  const gains = layout.features.map(({ name }, index) => ({ feature: name, share: state.gains[index] / total }));
  return {
    trees: state.trees.roots.length / state.start.length,
    loss: lossFor(target, options),
    gains: Object.freeze(gains.sort((first, second) => second.share - first.share)),
  };
}

export function boostSummary(fit: BoostFit): string {
  const { state, options } = fit;
  const { trees, loss, gains } = boostFields(fit);
  // A tree with n nodes has (n + 1) / 2 leaves.
  const leaves = (state.trees.splits.length / state.trees.roots.length + 1) / 2;
  const each = state.start.length > 1 ? " for each class" : "";
  const chosen = state.heldOutRows > 0 ? `, by early stopping on ${counted(state.heldOutRows, "held-out row")}` : "";
  const lines = [
    `Loss: ${loss}${loss === "quantile" ? ` at ${options.quantile ?? 0.5}` : ""}`,
    `Trees: ${trees}${each}${chosen}`,
    `Leaves in a tree: ${formatNumber(leaves, 3)} on average`,
    `Learning rate: ${options.learningRate ?? DEFAULT_LEARNING_RATE}`,
  ];
  const used = gains.filter(({ share }) => share > 0);
  const listed = used.slice(0, MOST_LISTED).map(({ feature, share }) => [feature, `${(100 * share).toFixed(1)}%`]);
  if (used.length > 0) lines.push("", alignColumns([["predictor", "share of gain"], ...listed]));
  if (used.length > MOST_LISTED) lines.push(`and ${counted(used.length - MOST_LISTED, "other")}`);
  return lines.join("\n");
}
