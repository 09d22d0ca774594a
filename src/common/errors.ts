import { distance } from "fastest-levenshtein";

/** What went wrong, for programs. The codes are stable; the messages are for people and may improve. */
export type ErrorCode =
  | "bad-option"
  | "bad-formula"
  | "unknown-column"
  | "bad-data"
  | "ambiguous-data"
  | "too-little-data"
  | "unseen-level"
  | "unsupported"
  | "limit-exceeded"
  | "bad-file"
  | "bad-model-file"
  | "file-access"
  | "fit-failed"
  | "cancelled"
  | "worker-failed";

/** The one error that Foldwise throws. Its message names the place, what was expected, and what to do. */
export class FoldwiseError extends Error {
  override readonly name = "FoldwiseError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const LONGEST_QUOTE = 80;

/** A user's text in double quotes, cut short and with control characters escaped, for a message. */
export function quote(text: unknown): string {
  const whole = String(text);
  return JSON.stringify(whole.length > LONGEST_QUOTE ? `${whole.slice(0, LONGEST_QUOTE)}…` : whole);
}

function lettersOf(text: string): string {
  return [...text].sort().join("");
}

/** ` Did you mean "horsepower"?`, or nothing when no known name is near. */
export function didYouMean(name: string, names: Iterable<string>): string {
  const wanted = name.slice(0, LONGEST_QUOTE).toLowerCase();
  let nearest: string | undefined;
  let least = Math.max(1, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of names) {
    const known = candidate.slice(0, LONGEST_QUOTE).toLowerCase();
    const distant = distance(wanted, known);
    // Two letters that changed places are two edits, but one slip.
    const edits = distant === 2 && lettersOf(wanted) === lettersOf(known) ? 1 : distant;
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest === undefined ? "" : ` Did you mean ${quote(nearest)}?`;
}
