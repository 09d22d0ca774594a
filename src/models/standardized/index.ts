export * from "./standardized.ts";
