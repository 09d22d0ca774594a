export { writeOutput } from "#platform/storage/files";
export { loadModel, type ModelSource, modelToBytes, saveModel } from "./model-file.ts";
