import { openParcel, openPart, pack, toBytes } from "../../src/queue/parcel.ts";

/** A batch as a worker gets it. */
export function afterTravel(batch) {
  const { id, bytes, parts } = pack(batch);
  const arrived = [...parts].map(([partId, part]) => [partId, openPart(partId, toBytes(part))] as const);
  return openParcel(id, bytes).assemble(new Map(arrived));
}
