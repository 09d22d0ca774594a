import { once } from "node:events";
import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { foldwise } from "../support/command.ts";
import { startUi } from "./workbench-support.ts";

const ui = await startUi();
afterAll(() => ui.stop());

async function ask(path, options = {}) {
  const [response] = await once(request(ui.url, { path, ...options }).end(), "response");
  return response.resume();
}

test("serves the page and the samples on loopback, isolated and under a strict policy", async () => {
  expect(ui.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  for (const path of ["/", "/engine.js", "/worker.js", "/samples/auto.csv"]) {
    const { statusCode, headers } = await ask(path);
    expect(statusCode).toBe(200);
    expect(headers["cross-origin-opener-policy"]).toBe("same-origin");
    expect(headers["cross-origin-embedder-policy"]).toBe("require-corp");
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none';.* connect-src 'self';.* form-action 'none'/,
    );
  }
});

test.each([
  "/package.json",
  "/../../package.json",
  "/..%2f..%2fpackage.json",
  "/../node/cli.js",
  "/samples/",
  "/%",
  "/__proto__",
])("has nothing at %s", async (path) => expect((await ask(path)).statusCode).toBe(404));

test("answers only to its own names", async () => {
  const statusFor = async (host) => (await ask("/", { headers: { host } })).statusCode;
  const hosts = ["localhost:8080", "example.com", "127.0.0.1.example.com", "example.com:127.0.0.1"];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 403, 403, 403]);
});

test("accepts no data", async () => {
  expect((await ask("/", { method: "POST" })).statusCode).toBe(405);
});

test("says why it cannot use a port", async () => {
  const taken = await foldwise("ui", "--port", new URL(ui.url).port);
  expect([taken.code, taken.stderr]).toEqual([1, expect.stringContaining("it is in use. Choose another --port.")]);
  expect((await foldwise("ui", "--port", "70000")).stderr).toContain("--port must be");
});

test("stops at Ctrl-C", async () => {
  expect(await (await startUi()).stop()).toEqual([0, null]);
});
