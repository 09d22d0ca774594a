import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { createGunzip } from "node:zlib";
import type { Bytes } from "./source.ts";

const CHUNK_BYTES = 2 ** 20;

/** A local file or standard input, or undefined for an address to fetch. */
export async function openLocal(location: string): Promise<Bytes | undefined> {
  if (location === "-") return { name: "Standard input", chunks: process.stdin };
  if (/^(?:https?:\/\/|data:[^,]*,|blob:)/i.test(location)) return undefined;
  const path = location.startsWith("file://") ? fileURLToPath(location) : location;
  const status = await stat(path);
  return {
    name: path,
    size: status.isFile() ? status.size : undefined,
    chunks: createReadStream(path, { highWaterMark: CHUNK_BYTES }),
  };
}

export function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // A failure reaches whoever iterates the result, so the callback has nothing to do.
  return pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}
