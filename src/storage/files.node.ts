import { realpath, rename, stat, unlink, writeFile } from "node:fs/promises";
import { quote } from "../common/index.ts";
import { accessError } from "../table/index.ts";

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
    throw accessError("write", quote(path), cause);
  }
}
