import { readFile, realpath, rename, stat, unlink, writeFile } from "node:fs/promises";
import { FoldwiseError, quote } from "../common/index.ts";
import { checkSize } from "./envelope.ts";

function refusal(action: string, path: string | URL, cause: unknown): FoldwiseError {
  if (cause instanceof FoldwiseError) return cause;
  // Node writes "ENOSPC: no space left on device, write", and may go on to name a temporary file.
  const reason = /^\w+: ([^,]+)/.exec((cause as Error).message)?.[1] ?? (cause as Error).message;
  return new FoldwiseError("file-access", `Cannot ${action} ${quote(path)}: ${reason}.`, { cause });
}

/** The bytes of a local file, or nothing for an address to fetch. */
export async function readModelBytes(source: string | URL): Promise<Uint8Array | undefined> {
  if (/^https?:\/\//i.test(String(source))) return undefined;
  try {
    checkSize(quote(source), (await stat(source)).size);
    return await readFile(source);
  } catch (cause) {
    throw refusal("read", source, cause);
  }
}

/** Writes beside the path and renames, so that a failure leaves what was there untouched. */
export async function writeOutput(path: string, contents: string | Uint8Array<ArrayBuffer>): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  const temporary = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    // A rename would replace a device or a pipe instead of writing to it.
    if (existing && !existing.isFile()) return await writeFile(target, contents);
    await writeFile(temporary, contents, { flag: "wx", flush: true, mode: existing?.mode });
    await rename(temporary, target);
  } catch (cause) {
    await unlink(temporary).catch(() => {});
    throw refusal("write", path, cause);
  }
}
