import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { type AnyLearnerFactory, registerFamily } from "../learner/index.ts";

/**
 * Every kind of learner, by its family's name. The plainer come first, and win a tie in `train`.
 * Each loads when asked for, so that a page which opens one saved model fetches the code of that family alone.
 */
const catalogue: Record<string, () => Promise<unknown>> = {
  baseline: async () => (await import("../models/baseline/index.ts")).baseline,
  linear: async () => (await import("../models/linear/index.ts")).linear,
  logistic: async () => (await import("../models/glm/index.ts")).logistic,
  glm: async () => (await import("../models/glm/index.ts")).glm,
  lda: async () => (await import("../models/discriminant/index.ts")).lda,
  qda: async () => (await import("../models/discriminant/index.ts")).qda,
  lasso: async () => (await import("../models/penalized/index.ts")).lasso,
  ridge: async () => (await import("../models/penalized/index.ts")).ridge,
  elasticNet: async () => (await import("../models/penalized/index.ts")).elasticNet,
  tree: async () => (await import("../models/tree/index.ts")).tree,
  knn: async () => (await import("../models/knn/index.ts")).knn,
  forest: async () => (await import("../models/forest/index.ts")).forest,
  boost: async () => (await import("../models/boost/index.ts")).boost,
  svm: async () => (await import("../models/svm/index.ts")).svm,
  neuralNet: async () => (await import("../models/neural-net/index.ts")).neuralNet,
};

async function load(name: string): Promise<AnyLearnerFactory> {
  const factory = (await catalogue[name]()) as AnyLearnerFactory;
  registerFamily(factory.family);
  return factory;
}

/** The factories of all families, after which any spec can be fitted, as one from another thread must be. */
export function loadCatalogue(): Promise<AnyLearnerFactory[]> {
  return Promise.all(Object.keys(catalogue).map(load));
}

/** Lets a saved model of this family be opened, if there is such a family. */
export async function loadFamily(name: unknown): Promise<void> {
  if (typeof name === "string" && Object.hasOwn(catalogue, name)) await load(name);
}

/** The factory of a family's learners, by the name that a user typed. */
export async function learnerNamed(name: string): Promise<AnyLearnerFactory> {
  const names = Object.keys(catalogue);
  const found = names.find((known) => known.toLowerCase() === name.toLowerCase());
  if (found) return load(found);
  throw new FoldwiseError(
    "bad-option",
    `There is no model named ${quote(name)}.${didYouMean(name, names)} The models are ${names.join(", ")}.`,
  );
}
