import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import { type AnyLearnerFactory, registerFamily } from "../learner/index.ts";
import * as door0 from "../models/baseline/index.ts";
import * as door1 from "../models/boost/index.ts";
import * as door2 from "../models/discriminant/index.ts";
import * as door3 from "../models/forest/index.ts";
import * as door4 from "../models/glm/index.ts";
import * as door5 from "../models/knn/index.ts";
import * as door6 from "../models/linear/index.ts";
import * as door7 from "../models/neural-net/index.ts";
import * as door8 from "../models/penalized/index.ts";
import * as door9 from "../models/svm/index.ts";
import * as door10 from "../models/tree/index.ts";

/** Every kind of learner. */
export const catalogue: readonly AnyLearnerFactory[] = [
  door0,
  door1,
  door2,
  door3,
  door4,
  door5,
  door6,
  door7,
  door8,
  door9,
  door10,
]
  .flatMap((door) => Object.values(door) as unknown[])
  .filter((value): value is AnyLearnerFactory => typeof value === "function" && "family" in value);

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
