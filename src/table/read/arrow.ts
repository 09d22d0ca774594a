import { type Codec, CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { checkBytes, LIMITS } from "../limits.ts";
import { arrowSource } from "../sources.ts";
import type { ArrowTable, Table } from "../table.ts";

import { checkArrowLayout } from "./arrow-layout.ts";
import { damagedError } from "./failures.ts";
import type { ReadOptions } from "./options.ts";
import { allBytes, type Input } from "./source.ts";
import { type TypedFile, tableFromTyped } from "./typed.ts";

/** Flechette brings no codecs. Feather files use LZ4 unless told otherwise. */
async function registerCodecs(name: string): Promise<void> {
  const { decompressZstd } = await import("hyparquet-compressors");
  const { default: lz4 } = await import("lz4js");
  const codec = (unpack: (bytes: Uint8Array, size: number) => Uint8Array): Codec => ({
    encode: (bytes) => bytes,
    decode: (bytes, size = 0): Uint8Array => {
      checkBytes(`${name}, unpacked`, size, LIMITS.binaryBytes, "Split it into smaller files.");
      return unpack(bytes, size);
    },
  });
  setCompressionCodec(
    CompressionType.LZ4_FRAME,
    codec((bytes, size) => lz4.decompress(bytes, size)),
  );
  setCompressionCodec(
    CompressionType.ZSTD,
    codec((bytes, size) => decompressZstd(bytes, new Uint8Array(size))),
  );
}

function openArrow(name: string, bytes: Uint8Array): TypedFile {
  checkArrowLayout(bytes);
  const table = tableFromIPC(bytes, { useBigInt: true });
  if (table.numCols === 0) throw new Error("it has no columns");
  if (table.children.some(({ length }) => length !== table.numRows)) throw new Error("its columns differ in length");
  return { ...arrowSource(table as ArrowTable), name };
}

export async function* readArrow(input: Input, options: ReadOptions): AsyncGenerator<Table> {
  const bytes = await allBytes(input, LIMITS.binaryBytes);
  yield await registerCodecs(input.name)
    .then(() => tableFromTyped(openArrow(input.name, bytes), options))
    .catch((error) => Promise.reject(damagedError(input.name, "Arrow", error)));
}
