import type { AnyJob } from "../execution/index.ts";
import { unsupervisedJobs } from "../unsupervised/index.ts";
import { validationJobs } from "../validation/index.ts";
import { catalogue, registerCatalogue } from "./catalogue.ts";

/** Readies a worker for any task, and returns the jobs that it can run. */
export function workerJobs(): AnyJob[] {
  registerCatalogue();
  return [...validationJobs, ...unsupervisedJobs, ...catalogue.flatMap(({ family }) => family.jobs ?? [])];
}
