export * from "./algebra/index.ts";
export * from "./distributions/index.ts";
export * from "./random/index.ts";
