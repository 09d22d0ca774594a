export type * from "./column.ts";
export type * from "./table.ts";
