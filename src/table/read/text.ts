import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { FoldwiseError, quote } from "../../common/index.ts";
import { setting } from "../cells/rules.ts";
import type { Input } from "./source.ts";

/** The input as text, piece by piece. */
export async function* decodeText({ name, head, chunks }: Input, encoding = "utf-8"): AsyncGenerator<string> {
  if ([null, "replacement"].includes(normalizeEncoding(encoding))) {
    throw new FoldwiseError(
      "bad-option",
      `There is no encoding ${quote(encoding)}. Try "windows-1252", "utf-16le" or "shift_jis".`,
    );
  }
  const decoder = new TextDecoder(getBOMEncoding(head) ?? encoding, { fatal: true });
  const undecodable = (): FoldwiseError => {
    const advice = `Save it as UTF-8, or name its encoding, as in ${setting("encoding", "windows-1252")}.`;
    return new FoldwiseError("bad-file", `${name} is not ${decoder.encoding.toUpperCase()} text. ${advice}`);
  };
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw undecodable();
    }
  };
  let isFirst = true;
  for await (const chunk of chunks) {
    const text = decode(chunk);
    // UTF-16 decodes as UTF-8 without complaint, but no table starts with a NUL.
    if (isFirst && text.slice(0, 4).includes("\0")) throw undecodable();
    isFirst = false;
    yield text;
  }
  yield decode();
}
