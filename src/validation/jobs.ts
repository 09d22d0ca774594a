import type { AnyJob } from "../execution/index.ts";
import { refitJob } from "./bootstrap/refit.ts";
import { simulationJob } from "./flexibility/simulation-job.ts";
import { foldJob, nestedFoldJob } from "./tuning/tune.ts";

/** The jobs that a thread or a queue's worker must know. */
export const validationJobs: AnyJob[] = [foldJob, nestedFoldJob, simulationJob, refitJob];
