import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Browser } from "playwright-core";
import { build, createServer, type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { impute, modelToBytes, readTable } from "../../../src/index.ts";
import { loadCatalogue } from "../../../src/study/index.ts";
import { launchChromium } from "../workbench-support.ts";
import { healthyJob } from "./support.ts";

const { project } = inject("installed");
const address = { host: "127.0.0.1", port: 0 };
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const defaults = (root) => ({ root, configFile: false, logLevel: "error" });

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
  return () => browser.close();
});

async function open(server) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const [problems, responses] = [[], []];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("response", (response) => responses.push(response));
  await page.goto(server.resolvedUrls.local[0], { timeout: 0 });
  return { page, problems, responses };
}

async function expectMainJob(server, isIsolated) {
  onTestFinished(() => server.close());
  const { page, problems } = await open(server);
  const outcome = await page.evaluate(() => globalThis.outcome);
  expect(problems).toEqual([]);
  expect(outcome).toEqual(healthyJob(expect));
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(isIsolated);
}

describe("a Vite app with no settings runs the main job", () => {
  beforeAll(() => build(defaults(project)).then(() => {}));

  test("in dev mode", async () => {
    const server = await createServer({ ...defaults(project), server: address });
    await expectMainJob(await server.listen(), false);
  });

  test("built", async () => {
    await expectMainJob(await preview({ ...defaults(project), preview: address }), false);
  });

  test("built, and served with cross-origin isolation", async () => {
    await expectMainJob(await preview({ ...defaults(project), preview: { ...address, headers: ISOLATION } }), true);
  });
});

describe("a page that loads a saved model and predicts", async () => {
  const cars = await readTable("data/auto.csv");
  const rows = [
    { weight: 3000, year: 76 },
    { weight: 2000, year: null },
  ];
  let server: PreviewServer;
  beforeAll(async () => {
    const config = defaults(join(project, "predict"));
    await build(config);
    server = await preview({ ...config, preview: address });
  });
  afterAll(() => server.close());

  const families = (await loadCatalogue()).map((factory) => [factory.family.name, factory]);
  test.for(families)("fetches under 100 KB gzipped for %s", async ([name, factory], { annotate }) => {
    const response = factory.family.tasks.includes("regression") ? "mpg" : "I(mpg > 23)";
    const model = await factory(`${response} ~ weight + year`, { steps: [impute()] }).fit(cars, { threads: 1 });
    const { page, problems, responses } = await open(server);
    const given = [[...(await modelToBytes(model))], rows];
    const predicted = await page.evaluate((parameters) => globalThis.predict(...parameters), given);
    expect(problems).toEqual([]);
    expect(predicted).toEqual(
      [...model.predict(rows)].map((value) => (typeof value === "number" ? expect.closeTo(value, 10) : value)),
    );
    const bodies = await Promise.all(responses.map((response) => response.body()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    await annotate(`${name}: ${bytes} bytes in ${bodies.length} files`);
    expect(bytes).toBeLessThan(100_000);
  });
});
