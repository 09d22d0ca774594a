export type { GlmFamily } from "./distributions.ts";
export { glm, logistic } from "./family.ts";
export type { GlmFields, LikelihoodRatioTest } from "./fields.ts";
export type { GlmOptions, LogisticOptions } from "./options.ts";
