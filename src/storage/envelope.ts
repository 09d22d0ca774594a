import { counted, FoldwiseError, formatCount } from "../common/index.ts";

// A model file is "FOLDWISE", then the format's version, the body's length and the body's CRC-32 as little-endian
// 32-bit integers, then the body.
const MAGIC = "FOLDWISE";
const HEADER_BYTES = 20;

export const FORMAT_VERSION = 1;
export const LARGEST_FILE_BYTES = 2_000_000_000;

export function refuseFile(name: string, reason: string, cause?: unknown): FoldwiseError {
  return new FoldwiseError("bad-model-file", `Cannot load ${name}: ${reason}`, { cause });
}

function checkSize(bytes: number): void {
  if (bytes <= LARGEST_FILE_BYTES) return;
  const sizes = `${counted(bytes, "byte")}, and a model file may have ${formatCount(LARGEST_FILE_BYTES)}`;
  throw new FoldwiseError("limit-exceeded", `The model has ${sizes}. Fewer or smaller trees make a smaller model.`);
}

async function checksum(body: Uint8Array): Promise<number> {
  const { default: crc32 } = await import("crc-32");
  return crc32.buf(body);
}

export async function seal(body: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  checkSize(HEADER_BYTES + body.length);
  const file = new Uint8Array(HEADER_BYTES + body.length);
  const header = new DataView(file.buffer);
  new TextEncoder().encodeInto(MAGIC, file);
  header.setUint32(8, FORMAT_VERSION, true);
  header.setUint32(12, body.length, true);
  header.setInt32(16, await checksum(body), true);
  file.set(body, HEADER_BYTES);
  return file;
}

/** The body of a file that is whole and of a format that this version reads. */
export async function unseal(name: string, file: Uint8Array): Promise<Uint8Array> {
  if (file.length === 0) throw refuseFile(name, "it is empty.");
  if (!MAGIC.startsWith(String.fromCharCode(...file.subarray(0, MAGIC.length)))) {
    throw refuseFile(name, "it is not a Foldwise model file. Those come from saveModel or `foldwise train --out`.");
  }
  if (file.length < HEADER_BYTES) throw refuseFile(name, "it is truncated. Copy or save it again.");
  const header = new DataView(file.buffer, file.byteOffset);
  const version = header.getUint32(8, true);
  if (version > FORMAT_VERSION) {
    throw refuseFile(
      name,
      `it has the newer format ${version}, and this Foldwise reads up to ${FORMAT_VERSION}. Upgrade Foldwise.`,
    );
  }
  const body = file.subarray(HEADER_BYTES);
  const length = header.getUint32(12, true);
  if (body.length < length) {
    throw refuseFile(name, `it is truncated, ${counted(length - body.length, "byte")} short. Copy or save it again.`);
  }
  if (version === 0 || body.length > length || header.getInt32(16, true) !== (await checksum(body))) {
    throw refuseFile(name, "it was altered or damaged after it was saved. Copy or save it again.");
  }
  return body;
}
