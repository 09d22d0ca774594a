export * from "./distances";
