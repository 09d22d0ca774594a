import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { type KnnFields, type KnnOptions, knnFamily } from "./family.ts";

export type { KnnFields, KnnOptions } from "./family.ts";

/** Predicts from the k nearest training rows: their mean, or their vote. */
export const knn: LearnerFactory<KnnOptions, KnnFields> = defineLearner(knnFamily);
