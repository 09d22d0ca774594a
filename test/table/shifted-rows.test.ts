import { expect, test } from "vitest";
import { readTable } from "../../src/index.ts";

const read = (text) => readTable(new TextEncoder().encode(text));

test("refuses a row whose stray separator hides behind an empty last field", async () => {
  await expect(read("x,y,z\n1,2,3\n1,200,3,\n4,5,6\n7,8,\n")).rejects.toThrow(/row 3: "1,200,3," has 4 fields/);
});

test("takes an extra separator as trailing when the last column is always filled, or every row has one", async () => {
  expect((await read("x,y\n1,2\n3,4,\n5,6\n")).column("y")).toEqual([2, 4, 6]);
  expect((await read("x,y\n1,2,\n3,,\n5,6,\n")).column("y")).toEqual([2, null, 6]);
});
