import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { type AnyLearnerFactory, registerFamily } from "../learner/index.ts";
import { baseline } from "../models/baseline/index.ts";
import { boost } from "../models/boost/index.ts";
import { lda, qda } from "../models/discriminant/index.ts";
import { forest } from "../models/forest/index.ts";
import { glm, logistic } from "../models/glm/index.ts";
import { knn } from "../models/knn/index.ts";
import { linear } from "../models/linear/index.ts";
import { neuralNet } from "../models/neural-net/index.ts";
import { elasticNet, lasso, ridge } from "../models/penalized/index.ts";
import { svm } from "../models/svm/index.ts";
import { tree } from "../models/tree/index.ts";

/** Every kind of learner. The plainer come first, and win a tie in `train`. */
export const catalogue = [
  baseline,
  linear,
  logistic,
  glm,
  lda,
  qda,
  lasso,
  ridge,
  elasticNet,
  tree,
  knn,
  forest,
  boost,
  svm,
  neuralNet,
] as readonly unknown[] as readonly AnyLearnerFactory[];

/** Lets a spec of any family be fitted or opened, as one that comes from a file or another thread must be. */
export function registerCatalogue(): void {
  for (const { family } of catalogue) registerFamily(family);
}

/** The factory of a family's learners, by the name that a user typed. */
export function learnerNamed(name: string): AnyLearnerFactory {
  const found = catalogue.find(({ family }) => family.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const names = catalogue.map(({ family }) => family.name);
  throw new FoldwiseError(
    "bad-option",
    `There is no model named ${quote(name)}.${didYouMean(name, names)} The models are ${names.join(", ")}.`,
  );
}
