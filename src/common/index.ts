export * from "./errors.ts";
export * from "./format.ts";
export * from "./memory.ts";
export * from "./once.ts";
export * from "./options.ts";
export * from "./stored.ts";
