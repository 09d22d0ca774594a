export { writeOutput } from "#platform/storage/files";
export { loadModel, modelToBytes, saveModel } from "./model-file.ts";
