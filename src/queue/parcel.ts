// Batches and outputs as CBOR, which keeps the typed arrays, NaN and −0 that BullMQ's JSON would lose.
import { createHash } from "node:crypto";
import { Token, Type } from "cborg";
import { decode, encode } from "cborg/extended";
import manifest from "../../package.json" with { type: "json" };
import { allocate, FoldwiseError, quote } from "../common/index.ts";
import type { Batch } from "../execution/index.ts";

/** A batch, ready to travel. Its large arrays travel apart, so that batches on the same table share them. */
export interface Parcel {
  /** The hash of `bytes`, and so of all that the outputs depend on. */
  readonly id: string;
  readonly bytes: Buffer;
  /** The large arrays, by the hash of their encoding. */
  readonly parts: ReadonlyMap<string, unknown>;
}

/** A parcel on arrival: the parts that it needs, and the way to put them back. */
export interface Arrival {
  readonly partIds: readonly string[];
  assemble(parts: ReadonlyMap<string, unknown>): Batch;
}

type Encoders = Record<string, (value: never) => Token[] | null>;
type Decoders = Record<number, (content: () => unknown) => unknown>;

/** Node's major version is part of it, because `**` rounds differently from one to another. */
export const VERSION = `${manifest.version}+node${Number.parseInt(process.versions.node, 10)}`;
export const MATCH_VERSIONS = "Install the same Foldwise, and the same major version of Node, on every machine.";

const PART_TAG = 70_001;
const INLINE_TAG = 70_002;
const UTF16_TAG = 70_003;
const LEAST_PART_LENGTH = 128;
/** Redis takes no longer value. */
const MOST_BYTES = 512 * 2 ** 20;
const NUMBER_ARRAYS = ["Float64", "Float32", "Int32", "Uint32", "Int16", "Uint16", "Int8", "Uint8"];

function tagged(tag: number, bytes: Buffer): Token[] {
  return [new Token(Type.tag, tag), new Token(Type.bytes, bytes)];
}

/** UTF-8 has no form for half a surrogate pair, which a label cut short can end in. */
function encodeText(text: string): Token[] | null {
  return /\p{Surrogate}/u.test(text) ? tagged(UTF16_TAG, Buffer.from(text, "utf16le")) : null;
}

export function toBytes(value: unknown, encoders: Encoders = {}): Buffer {
  const bytes = encode(value, { typeEncoders: { string: encodeText, ...encoders } });
  if (bytes.length <= MOST_BYTES) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const problem = "One column or one task's result is over 512 MB, which is the most that Redis takes.";
  throw new FoldwiseError("limit-exceeded", `${problem} Run this on threads.`);
}

export function fromBytes<Value>(bytes: Uint8Array, decoders: Decoders = {}): Value {
  const decodeText = (content: () => unknown): string => Buffer.from(content() as Uint8Array).toString("utf16le");
  return decode(bytes, { tags: { [UTF16_TAG]: decodeText, ...decoders } });
}

function hashOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function pack(batch: Batch): Parcel {
  const parts = new Map<string, unknown>();
  const setApart = (part: unknown): Token[] => {
    const id = hashOf(toBytes(part));
    parts.set(id, part);
    return tagged(PART_TAG, Buffer.from(id, "hex"));
  };
  const encoders: Encoders = {
    Array: (items: unknown[]) =>
      items.length >= LEAST_PART_LENGTH && typeof items[0] === "string" ? setApart(items) : null,
  };
  for (const kind of NUMBER_ARRAYS) {
    encoders[`${kind}Array`] = (values: Float64Array) =>
      values.length >= LEAST_PART_LENGTH ? setApart(values) : tagged(INLINE_TAG, toBytes(values));
  }
  const body = toBytes(batch, encoders);
  const bytes = toBytes([VERSION, [...parts.keys()], body]);
  return { id: hashOf(bytes), bytes, parts };
}

function checked(id: string, bytes: Uint8Array): Uint8Array {
  if (hashOf(bytes) === id) return bytes;
  throw new FoldwiseError("worker-failed", "A task's data was changed on the Redis server, so a worker refused it.");
}

export function openParcel(id: string, bytes: Uint8Array): Arrival {
  const [version, partIds, body] = fromBytes<[string, string[], Uint8Array]>(checked(id, bytes));
  if (version !== VERSION) {
    const problem = `A worker of Foldwise ${VERSION} refused a task from version ${quote(version)}.`;
    throw new FoldwiseError("worker-failed", `${problem} ${MATCH_VERSIONS}`);
  }
  const assemble = (parts: ReadonlyMap<string, unknown>): Batch =>
    fromBytes(body, {
      [PART_TAG]: (content) => parts.get(Buffer.from(content() as Uint8Array).toString("hex")),
      [INLINE_TAG]: (content) => fromBytes(content() as Uint8Array),
    });
  return { partIds, assemble };
}

/** Numbers go to shared memory, so that a worker's threads hold one copy between them. */
export function openPart(id: string, bytes: Uint8Array): unknown {
  const part = fromBytes<Float64Array | string[]>(checked(id, bytes));
  if (Array.isArray(part)) return part;
  const shared = allocate<Float64Array>(part.constructor as Float64ArrayConstructor, part.length);
  shared.set(part);
  return shared;
}
