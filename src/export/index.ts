export { type ExportOptions, exportModel } from "./export-model.ts";
