import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { type NeuralNetFields, neuralNetFamily } from "./family.ts";
import type { NeuralNetOptions } from "./options.ts";

export type { NeuralNetFields, NeuralNetUnit } from "./family.ts";
export type { NeuralNetOptions } from "./options.ts";

/** A feed-forward neural network with weight decay, for classes or numbers. It standardises its inputs. */
export const neuralNet: LearnerFactory<NeuralNetOptions, NeuralNetFields> = defineLearner(neuralNetFamily);
