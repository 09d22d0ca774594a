export * from "./compiled.ts";
export { instantiate, type Kernel, kernelMemory, releaseMemory } from "./instantiate.ts";
