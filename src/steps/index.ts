export { fitSteps, type Step, stepsOption } from "./catalogue.ts";
export { applyStep, type Derivation, type FittedStep } from "./fitted.ts";
export { canFollow, fittedStepSchema } from "./stored.ts";
