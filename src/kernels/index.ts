export * from "./compiled.ts";
export { instantiate, type Kernel, kernelMemory } from "./instantiate.ts";
