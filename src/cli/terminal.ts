import { once } from "node:events";
import type { Writable } from "node:stream";

/** Where a command writes, and how it learns of Ctrl-C. Results go to `stdout`; progress and notes to `stderr`. */
export interface Terminal {
  readonly stdout: Writable;
  readonly stderr: Writable & { readonly isTTY?: boolean };
  readonly signal?: AbortSignal;
  /** Until the function returned is called, a first Ctrl-C fires `signal` instead of ending the process. */
  readonly catchInterrupts?: () => () => void;
}

/** Ctrl-C ends a command at once, wherever it is. Only work that has to finish or tidy up runs in here. */
export async function tidily<Result>(terminal: Terminal, work: () => Promise<Result>): Promise<Result> {
  const release = terminal.catchInterrupts?.();
  try {
    return await work();
  } finally {
    release?.();
  }
}

/** Waits for a slow reader, so that a long output never piles up in memory. */
export async function print({ stdout, signal }: Terminal, text: string): Promise<void> {
  if (!stdout.write(text)) await once(stdout, "drain", { signal });
}

/** A result as its summary, or as the JSON of `data` for programs. */
export function printResult(
  terminal: Terminal,
  flags: { readonly json?: boolean },
  result: object,
  data: () => unknown,
): Promise<void> {
  const withArrays = (_key: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  return print(terminal, `${flags.json ? JSON.stringify(data(), withArrays, 2) : result}\n`);
}

export function tell({ stderr }: Terminal, text: string): void {
  stderr.write(`${text}\n`);
}

export function tellNotes(terminal: Terminal, notes: readonly string[]): void {
  for (const note of notes) tell(terminal, `Note: ${note}`);
}
