import type { Bytes } from "./source.ts";
import { chunksOfStream } from "./streams.ts";

/** In a browser every location is an address to fetch. */
export async function openLocal(_location: string): Promise<Bytes | undefined> {
  return undefined;
}

export function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const packed = new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    async cancel(): Promise<void> {
      await iterator.return?.();
    },
  });
  return chunksOfStream(packed.pipeThrough(new DecompressionStream("gzip")));
}
