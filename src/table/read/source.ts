import { gunzip, openLocal } from "#platform/table/read/files";
import { FoldwiseError, quote } from "../../common/index.ts";
import { checkBytes, checkExpansion } from "../limits.ts";
import { accessError, checkSignal, damagedError } from "./failures.ts";
import type { TableSource } from "./options.ts";
import { chunksOfStream, joinBytes, peek } from "./streams.ts";

/** A stream of bytes. Its name starts messages, and its size is given where it is known ahead. */
export interface Bytes {
  readonly name: string;
  readonly size?: number;
  readonly chunks: AsyncIterable<Uint8Array>;
}

/** An open source, unpacked if it was gzipped. */
export interface Input extends Bytes {
  /** The first bytes: all of them, or enough to tell the format. */
  readonly head: Uint8Array;
  close(): void;
}

const HEAD_BYTES = 1024;
/** The text of a larger chunk would be allocated outside the young generation, at several times the cost. */
const MOST_CHUNK_BYTES = 2 ** 15;

/** An address without its password and query, which may hold secrets. */
function addressName(address: string): string {
  return /^(?:data|blob):|^$/i.test(address) ? "The data" : address.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//");
}

function responseBytes(response: Response, name = addressName(response.url)): Bytes {
  if (!response.ok)
    throw accessError("read", name, new Error(`the server answered ${response.status} ${response.statusText}`.trim()));
  return { name, chunks: chunksOfStream(response.body ?? new Blob([]).stream()) };
}

async function openLocation(location: string, signal?: AbortSignal): Promise<Bytes> {
  if (/[\r\n]/.test(location)) {
    throw new FoldwiseError("bad-option", "A string is taken as a path or URL. To read text, pass new Blob([text]).");
  }
  const name = /^\w{2,}:/.test(location) ? addressName(location) : location;
  try {
    return (await openLocal(location)) ?? responseBytes(await fetch(location, { signal }), name);
  } catch (error) {
    checkSignal(signal);
    throw accessError("read", name, error);
  }
}

async function* once(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}

async function openBytes(source: TableSource, signal?: AbortSignal): Promise<Bytes> {
  const name = "The data";
  if (typeof source === "string" || source instanceof URL) return openLocation(String(source), signal);
  if (ArrayBuffer.isView(source)) {
    return {
      name,
      size: source.byteLength,
      chunks: once(new Uint8Array(source.buffer, source.byteOffset, source.byteLength)),
    };
  }
  if (source instanceof ArrayBuffer) return openBytes(new Uint8Array(source));
  if (source instanceof Blob)
    return { name: (source as File).name || name, size: source.size, chunks: chunksOfStream(source.stream()) };
  if (typeof source === "object" && source !== null) {
    if ("getReader" in source) return { name, chunks: chunksOfStream(source) };
    if (Symbol.asyncIterator in source) return { name, chunks: source as AsyncIterable<Uint8Array> };
    if (source instanceof Response) return responseBytes(source);
  }
  throw new FoldwiseError("bad-option", `Expected a path, URL, Blob, bytes or stream, not ${quote(source)}.`);
}

/** The next chunk, or an error as soon as the signal fires, even if the source has stalled. */
async function nextChunk(
  iterator: AsyncIterator<Uint8Array | string>,
  signal?: AbortSignal,
): Promise<Uint8Array | undefined> {
  const next = await new Promise<IteratorResult<Uint8Array | string> | undefined>((resolve, reject) => {
    const stop = (): void => resolve(undefined);
    signal?.addEventListener("abort", stop);
    iterator
      .next()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", stop));
  });
  checkSignal(signal);
  if (next === undefined || next.done) return undefined;
  if (typeof next.value === "string") return new TextEncoder().encode(next.value);
  if (ArrayBuffer.isView(next.value)) return next.value;
  throw new FoldwiseError("bad-option", "A stream to read must yield bytes or text. For row objects, use table(rows).");
}

/** Chunks of bounded size, which stop at the signal and fail only with a FoldwiseError. */
async function* guarded({ name, chunks }: Bytes, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  try {
    for (let chunk = await nextChunk(iterator, signal); chunk; chunk = await nextChunk(iterator, signal)) {
      for (let start = 0; start < chunk.length; start += MOST_CHUNK_BYTES) {
        yield chunk.subarray(start, start + MOST_CHUNK_BYTES);
        checkSignal(signal);
      }
    }
  } catch (error) {
    throw accessError("read", name, error);
  } finally {
    iterator.return?.().catch(() => {});
  }
}

async function* unpacked({ name, chunks }: Bytes): AsyncGenerator<Uint8Array> {
  let [packedBytes, unpackedBytes] = [0, 0];
  async function* counting(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      // Small pieces keep the count close to what has really been unpacked.
      for (let start = 0; start < chunk.length; start += 16 * HEAD_BYTES) {
        const piece = chunk.subarray(start, start + 16 * HEAD_BYTES);
        packedBytes += piece.length;
        yield piece;
      }
    }
  }
  try {
    for await (const chunk of gunzip(counting())) {
      unpackedBytes += chunk.length;
      checkExpansion(name, packedBytes, unpackedBytes);
      yield chunk;
    }
  } catch (error) {
    throw damagedError(name, "gzip", error);
  }
}

async function withHead(bytes: Bytes, signal?: AbortSignal): Promise<Input> {
  let size = 0;
  const { head, whole, close } = await peek(guarded(bytes, signal), (chunk) => {
    size += chunk.length;
    return size >= HEAD_BYTES;
  });
  return { ...bytes, head: joinBytes(head).subarray(0, HEAD_BYTES), chunks: whole, close };
}

export async function openInput(source: TableSource, signal?: AbortSignal): Promise<Input> {
  checkSignal(signal);
  const input = await withHead(await openBytes(source, signal), signal);
  const isGzip = input.head[0] === 0x1f && input.head[1] === 0x8b;
  return isGzip ? withHead({ name: input.name, chunks: unpacked(input) }, signal) : input;
}

/** The same input, refused once it is known to hold more than `most` bytes. */
export function limited(input: Input, most: number, advice: string): Input {
  checkBytes(input.name, input.size ?? 0, most, advice);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const chunk of input.chunks) {
      size += chunk.length;
      checkBytes(input.name, size, most, advice);
      yield chunk;
    }
  }
  return { ...input, chunks: chunks() };
}

export async function allBytes(
  input: Input,
  most: number,
  advice = "Save it as CSV, which is streamed.",
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of limited(input, most, advice).chunks) chunks.push(chunk);
  return joinBytes(chunks);
}
