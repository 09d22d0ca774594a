export { TreeBuilder } from "./flat/builder.ts";
export { addLeaves, LeafFinder } from "./flat/predict.ts";
export { addShapleyValues, leafCredit } from "./flat/shap.ts";
export { flatTreesSchema } from "./flat/stored.ts";
export { type FlatTrees, type Side, thresholdBetween } from "./flat/trees.ts";
