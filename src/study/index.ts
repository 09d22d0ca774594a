export { learnerNamed, loadCatalogue, loadFamily } from "./catalogue.ts";
export type { Caution } from "./cautions.ts";
export { workerJobs } from "./jobs.ts";
export { fullFormula, impliedTask } from "./problem.ts";
export { type Study, type StudyOptions, study } from "./study.ts";
export { winnerText } from "./text.ts";
