import { type ErrorCode, FoldwiseError } from "../../common/index.ts";
import { chosenClasses, type Output, type Target, type UnseenLevel } from "../../learner/index.ts";

/** Predictions on the user's scale, with classes numbered as in the whole data. NaN stands for none. */
export interface Forecast {
  readonly predicted: Float64Array;
  readonly probabilities?: Float64Array;
}

/** Why a candidate could not be fitted, in a form that crosses threads. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

/** What one candidate did on one resample. */
export type Attempt =
  | { readonly failure: Failure }
  | (Forecast & {
      readonly unseen: readonly UnseenLevel[];
      /** The options that a tuned learner chose. */
      readonly chosen?: object;
    });

/** Faults of one candidate on these rows, which need not stop the others. Any other is a mistake in the call. */
const CANDIDATE_FAULTS: readonly ErrorCode[] = ["fit-failed", "too-little-data"];

export function failureOf(error: unknown): Failure {
  if (!(error instanceof FoldwiseError && CANDIDATE_FAULTS.includes(error.code))) throw error;
  return { code: error.code, message: error.message };
}

/** The output of a fit that knew the classes of `own`. A class that its training rows lacked has probability 0. */
export function forecastOf(output: Output, own: Target, shared: Target): Forecast {
  if (own.task !== shared.task) {
    const advice = 'Give all of them the same "task".';
    throw new FoldwiseError("bad-option", `One learner does ${own.task} and another ${shared.task}. ${advice}`);
  }
  if (shared.task === "regression") return { predicted: output.values };
  const positions = own.classes.map((label) => shared.classes.indexOf(label));
  const chosen = chosenClasses(output, positions.length);
  const predicted = new Float64Array(chosen.length);
  for (let row = 0; row < chosen.length; row++) predicted[row] = chosen[row] < 0 ? Number.NaN : positions[chosen[row]];
  const width = shared.classes.length;
  if (positions.length === width && positions.every((position, index) => position === index)) {
    return { predicted, probabilities: output.values };
  }
  const probabilities = new Float64Array(chosen.length * width);
  for (let row = 0; row < chosen.length; row++) {
    for (const [index, position] of positions.entries()) {
      probabilities[row * width + position] = output.values[row * positions.length + index];
    }
  }
  return { predicted, probabilities };
}
