import type { AnyJob } from "../execution/index.ts";
import * as validation from "../validation/index.ts";
import { catalogue, registerCatalogue } from "./catalogue.ts";

/** Readies a worker for any task, and returns the jobs that it can run. */
export function workerJobs(): AnyJob[] {
  registerCatalogue();
  const { validationJobs = [] } = { ...validation } as { validationJobs?: AnyJob[] };
  return [...validationJobs, ...catalogue.flatMap(({ family }) => family.jobs ?? [])];
}
