export { resolveDot } from "./dot.ts";
export { prepare } from "./prepare.ts";
export { type CommonOptions, commonOptions, type Pipeline, type Recipe } from "./recipe.ts";
export { replay, toResponseScale, unseenLevels } from "./replay.ts";
export { observedResponse, taskOf } from "./response.ts";
export { completeRows } from "./rows.ts";
export { pipelineSchema } from "./stored.ts";
