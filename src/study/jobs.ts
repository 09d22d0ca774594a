import type { AnyJob } from "../execution/index.ts";
import { unsupervisedJobs } from "../unsupervised/index.ts";
import { validationJobs } from "../validation/index.ts";
import { loadCatalogue } from "./catalogue.ts";

/** Readies a worker for any task, and returns the jobs that it can run. */
export async function workerJobs(): Promise<AnyJob[]> {
  const catalogue = await loadCatalogue();
  return [...validationJobs, ...unsupervisedJobs, ...catalogue.flatMap(({ family }) => family.jobs ?? [])];
}
