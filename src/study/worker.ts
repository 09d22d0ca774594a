import { serve } from "../execution/index.ts";
import { workerJobs } from "./jobs.ts";

serve(workerJobs());
