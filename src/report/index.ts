export type { StudyOrigin } from "./command.ts";
export { type ReportOptions, report } from "./report.ts";
