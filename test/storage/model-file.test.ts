import { once } from "node:events";
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { encode } from "cborg/extended";
import { expect, test } from "vitest";
import { loadModel, modelToBytes, readTable, saveModel, tree, tuned } from "../../src/index.ts";
import { seal } from "../../src/storage/envelope.ts";
import { scratchFolder } from "../support/command.ts";

const file = scratchFolder();
const cars = await readTable("data/auto.csv");
const model = await tuned(tree("log(mpg) ~ . - name")).fit(cars);
const bytes = await modelToBytes(model);
const refusal = (cause) => ({ code: "bad-model-file", message: expect.stringMatching(cause) });

test("opens from a path, a Blob, bytes and an address, with its tuning", async () => {
  await saveModel(model, file("mpg.foldwise"));
  const server = createServer((_request, response) => response.end(bytes)).listen(0, "127.0.0.1");
  await once(server, "listening");
  for (const source of [
    file("mpg.foldwise"),
    new Blob([bytes]),
    bytes.buffer,
    `http://127.0.0.1:${server.address().port}/`,
  ]) {
    const loaded = await loadModel(source);
    expect(loaded.predict(cars)).toEqual(model.predict(cars));
    expect(String(loaded.tuning)).toBe(String(model.tuning));
  }
  server.close();
});

test("writes through a link, and keeps the file's permissions", async () => {
  chmodSync(file("private.foldwise", "earlier"), 0o600);
  symlinkSync(file("private.foldwise"), file("link.foldwise"));
  await saveModel(model, file("link.foldwise"));
  expect(lstatSync(file("link.foldwise")).isSymbolicLink()).toBe(true);
  expect(statSync(file("private.foldwise")).mode & 0o777).toBe(0o600);
  expect(new Uint8Array(readFileSync(file("private.foldwise")))).toEqual(bytes);
});

test("refuses a file cut short anywhere", async () => {
  for (let length = 1; length < bytes.length; length += 13) {
    await expect(loadModel(bytes.subarray(0, length))).rejects.toMatchObject(refusal(/truncated/));
  }
});

test("refuses a change to any byte", async () => {
  for (let at = 0; at < bytes.length; at += at < 24 ? 1 : 11) {
    await expect(loadModel(bytes.with(at, bytes[at] ^ 16))).rejects.toMatchObject({ code: "bad-model-file" });
  }
  await expect(loadModel(bytes.with(100, bytes[100] ^ 1))).rejects.toMatchObject(refusal(/altered or damaged/));
});

test("names a newer format, and a model of a kind that it lacks", async () => {
  await expect(loadModel(bytes.with(8, 2))).rejects.toMatchObject(refusal(/newer format 2.*Upgrade/));
  const unknown = await seal(encode({ ...model.record, spec: { ...model.record.spec, family: "oracle" } }));
  await expect(loadModel(unknown)).rejects.toMatchObject(refusal(/"oracle".*newer Foldwise/));
});

test("refuses a body nested without end, or one that claims a vast list", async () => {
  for (const body of [new Uint8Array(1_000_000).fill(0x81), Uint8Array.of(0x9a, 0x7f, 0xff, 0xff, 0xff)]) {
    await expect(loadModel(await seal(body))).rejects.toMatchObject(refusal(/not a valid model/));
  }
});

test("refuses a file past the size limit", async () => {
  truncateSync(file("vast.foldwise", ""), 2_100_000_000);
  await expect(loadModel(file("vast.foldwise"))).rejects.toMatchObject({ code: "limit-exceeded" });
});

test("says what is wrong with a path, or with what is being saved", async () => {
  await expect(loadModel(file("absent"))).rejects.toMatchObject({ code: "file-access" });
  await expect(saveModel(model, file("absent/model"))).rejects.toMatchObject({ code: "file-access" });
  await expect(saveModel(tree("mpg ~ ."), file("learner"))).rejects.toThrow(/Expected a fitted model/);
});
