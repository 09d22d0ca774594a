export { asTable, table } from "./build.ts";
export type * from "./column.ts";
export { cellAt, cellText, columnLength, takeColumn } from "./column.ts";
export { fromColumns } from "./columnar.ts";
export { conform } from "./conform.ts";
export { compareLevels, labelKey } from "./labels.ts";
export { isUnnamed } from "./names.ts";
export { readTable } from "./read.ts";
export type * from "./table.ts";
