import { FoldwiseError } from "../../common/index.ts";

function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Node writes "ENOSPC: no space left on device, write", and may go on to name a temporary file.
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message.slice(0, 200).replace(/\.$/, "");
}

/** What the file system or the network threw, as an error that names the file. */
export function accessError(action: "read" | "write", name: string, cause: unknown): FoldwiseError {
  if (cause instanceof FoldwiseError) return cause;
  return new FoldwiseError("file-access", `Cannot ${action} ${name}: ${reasonOf(cause)}.`, { cause });
}

/** What a format's library threw, as an error about the file. */
export function damagedError(name: string, format: string, cause: unknown): FoldwiseError {
  if (cause instanceof FoldwiseError) return cause;
  // A library that trips over the bytes has nothing to tell a user.
  const reason = cause instanceof TypeError || cause instanceof RangeError ? "" : `: ${reasonOf(cause)}`;
  const message = `${name} cannot be read as ${format}${reason}. It may be damaged or cut short.`;
  return new FoldwiseError("bad-file", message, { cause });
}

export function checkSignal(signal?: AbortSignal): void {
  if (signal?.aborted) throw new FoldwiseError("cancelled", "Reading was cancelled.", { cause: signal.reason });
}
