import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ticketsOf } from "../../src/queue/order.ts";
import { fromBytes, openParcel, openPart, pack, toBytes } from "../../src/queue/parcel.ts";
import { afterTravel } from "./travel.ts";

const batchOf = (shared, inputs = [0], seed = 1) => ({ job: "job", shared, inputs, seed });
const column = (length, first = 0) => Float64Array.from({ length }, (_, row) => first + row);

test("any plain data arrives as it left", () => {
  const lengths = { maxLength: 300, size: "max" } as const;
  const leaf = fc.oneof(
    fc.double(),
    fc.constantFrom(null, undefined, true, "\ufeffid", "cut \ud83d", 2 ** 53, -0),
    fc.string({ unit: "binary" }),
    fc.float64Array(lengths),
    fc.int32Array(lengths).map((values) => values.subarray(1)),
    fc.uint8Array(lengths),
    fc.array(fc.string(), lengths),
  );
  const entries = fc.array(fc.tuple(fc.constantFrom("a", "b", "__proto__", "constructor"), leaf), { maxLength: 4 });
  const arrivesWhole = (pairs) => {
    const arrived = afterTravel(batchOf(Object.fromEntries(pairs), pairs));
    expect(Object.entries(arrived.shared)).toEqual(Object.entries(Object.fromEntries(pairs)));
    expect(arrived.inputs).toEqual(pairs);
    expect(fromBytes(toBytes(pairs))).toEqual(pairs);
  };
  fc.assert(fc.property(entries, arrivesWhole), { seed: 1, numRuns: 100 });
});

test("an id depends on all of the content, and on nothing else", () => {
  const { id } = pack(batchOf(column(500)));
  const shared = new Float64Array(new SharedArrayBuffer(8000), 800, 500);
  shared.set(column(500));
  expect(pack(batchOf(shared)).id).toBe(id);
  const others = [batchOf(column(500).fill(7, 499)), batchOf(column(500), [1]), batchOf(column(500), [0], 2)];
  expect(new Set([id, ...others.map((batch) => pack(batch).id)]).size).toBe(4);
});

test("batches on one table share its columns, and are small without them", () => {
  const columns = [column(5000), Array.from(column(5000), String)];
  const [first, second] = [pack(batchOf({ columns, k: 1 })), pack(batchOf({ columns, again: columns, k: 2 }))];
  expect([...second.parts.keys()]).toEqual([...first.parts.keys()]);
  expect(first.parts.size).toBe(2);
  expect(first.bytes.length).toBeLessThan(400);
});

test("refuses data that does not match its id, and another version's batch", () => {
  const [partId] = pack(batchOf(column(500))).parts.keys();
  expect(() => openPart(partId, toBytes(column(500, 1)))).toThrow("was changed on the Redis server");
  const foreign = toBytes(["0.0.1", [], toBytes(batchOf(null))]);
  const id = createHash("sha256").update(foreign).digest("hex");
  expect(() => openParcel(id, foreign)).toThrow('refused a task from version "0.0.1"');
});

test("tickets cover each task once, and are never very many", () => {
  const covers = (count) => {
    const tickets = ticketsOf("id", count);
    expect([...tickets.map(({ first }) => first), count]).toEqual([0, ...tickets.map(({ end }) => end)]);
    expect(tickets.length).toBeLessThanOrEqual(1024);
    expect(tickets.length).toBeGreaterThanOrEqual(Math.min(count, 512));
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 1_000_000 }), covers), { seed: 1, numRuns: 50 });
});
