import * as v from "valibot";
import type { Training } from "../learner/index.ts";
import type { FittedStep } from "./fitted.ts";

/** A preprocessing step as plain data. */
export interface Step {
  readonly step: string;
}

export function stepsOption(): v.GenericSchema<unknown, readonly Step[]> {
  return v.custom<readonly Step[]>((steps) => Array.isArray(steps) && steps.length === 0, "a list of steps");
}

export function fitSteps(
  _steps: readonly Step[],
  training: Training,
  _context: { seed: number; notes: string[] },
): { fitted: FittedStep[]; training: Training } {
  return { fitted: [], training };
}
