import { defineLearner, type LearnerFactory } from "../../learner/index.ts";
import { svmFamily } from "./family.ts";
import type { SvmFields } from "./fields.ts";
import type { SvmOptions } from "./options.ts";

export type { SvmFields, SvmMachine } from "./fields.ts";
export type { SvmOptions } from "./options.ts";

/** A support vector machine, for classes or numbers, with the defaults and the scaling of R's e1071. */
export const svm: LearnerFactory<SvmOptions, SvmFields> = defineLearner(svmFamily);
