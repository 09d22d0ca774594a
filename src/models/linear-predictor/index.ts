export * from "./linear-predictor.ts";
export * from "./links.ts";
export * from "./subdesign.ts";
