/** Safari's streams cannot be iterated directly. */
export async function* chunksOfStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** The first pieces of a stream, read until `isEnough` says so, and the stream with them put back. */
export async function peek<Piece>(
  pieces: AsyncIterable<Piece>,
  isEnough: (piece: Piece) => boolean,
): Promise<{ head: Piece[]; whole: AsyncIterable<Piece>; close(): void }> {
  const iterator = pieces[Symbol.asyncIterator]();
  const head: Piece[] = [];
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    head.push(next.value);
    if (isEnough(next.value)) break;
  }
  async function* whole(): AsyncGenerator<Piece> {
    yield* head;
    yield* { [Symbol.asyncIterator]: (): AsyncIterator<Piece> => iterator };
  }
  return { head, whole: whole(), close: (): void => void iterator.return?.().catch(() => {}) };
}
