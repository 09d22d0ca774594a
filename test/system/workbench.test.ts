import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { loadModel, readTable, study } from "../../src/index.ts";
import { scratchFolder } from "../support/command.ts";
import { CLASSES, hostileCsv, LEVELS, PREDICTORS, RESPONSE } from "../support/hostile.ts";
import {
  download,
  launchChromium,
  openWorkbench,
  press,
  startStaticHost,
  startUi,
  tickModels,
  train,
  upload,
} from "./workbench-support.ts";

const path = scratchFolder();
const browser = await launchChromium();
const hosts = { isolated: await startUi(), plain: await startStaticHost() };
afterAll(() => Promise.all([browser.close(), hosts.isolated.stop(), hosts.plain.stop()]));

const textOf = (page, selector) => expect.poll(() => page.locator(selector).textContent(), { timeout: 30_000 });

/** Makes each thread of the engine's pool tell of every task that it finishes, and whether it is isolated. */
function watchThreads(page) {
  const finished = [];
  page.on("console", (message) => message.type() === "info" && finished.push(message.text()));
  page.on("worker", (worker) => {
    if (!worker.url().endsWith("/worker.js")) return;
    const watching = worker.evaluate(() => {
      const post = self.postMessage.bind(self);
      self.postMessage = (reply) => {
        if (reply.type === "output") console.info(self.crossOriginIsolated ? "isolated" : "plain");
        post(reply);
      };
    });
    // A thread may be stopped before it is reached.
    watching.catch(() => {});
  });
  return finished;
}

test.each(["isolated", "plain"])(
  "on the %s host, threads make from an upload the model that Node makes",
  async (host) => {
    const { page, problems } = await openWorkbench(browser, hosts[host].url);
    const finished = watchThreads(page);
    await upload(page, "cars.csv", readFileSync("data/auto.csv"));
    await textOf(page, "#reading-status").toBe("cars.csv has 392 rows and 9 columns.");
    await page.getByLabel("Column to predict").selectOption("mpg");
    await page.locator("#predictors").getByLabel("origin").uncheck();
    const models = ["linear", "forest", "boost", "knn", "lasso"];
    await tickModels(page, models);
    await train(page);

    expect(new Set(finished)).toEqual(new Set([host]));
    expect(await page.locator("#not-isolated").isVisible()).toBe(host === "plain");

    const cars = await readTable("data/auto.csv");
    const expected = await study(cars, "mpg ~ . - origin", { models, threads: 1 });
    const model = await loadModel(await download(page, "model"));
    expect(model.predict(cars)).toEqual(expected.model.predict(cars));
    const report = String(await download(page, "report"));
    for (const { name, mean } of expected.comparison.ranking) {
      expect(report).toMatch(
        new RegExp(`>${name}(?:</strong>)?</th><td class="figure">${Number(mean.toPrecision(4))}<`),
      );
    }
    expect(await page.getByTitle("The report").getAttribute("srcdoc")).toBe(report);

    await page.getByText("Try a prediction").click();
    await page.locator("#inputs").getByLabel("weight").fill("1700");
    const [light] = model.predict([{ ...expected.test.toObjects()[0], weight: 1700 }]);
    await textOf(page, "#prediction strong").toBe(String(Number(light.toPrecision(4))));
    expect(problems).toEqual([]);
    await page.close();
  },
);

test("every model that is offered trains, twice over, within a page's allowance of WebAssembly memories", async () => {
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  await press(page, "Penguins");
  await page.getByLabel("Column to predict").selectOption("sex");
  await page.locator("#choosing").waitFor();
  const models = await page.locator("#models label").allTextContents();
  await tickModels(page, models);
  for (const _ of [1, 2]) {
    await train(page);
    await page.frameLocator("iframe").locator(".command").waitFor();
    const ranked = await page
      .frameLocator("iframe")
      .getByLabel("Models", { exact: true })
      .locator("tbody th")
      .allTextContents();
    expect(ranked.sort()).toEqual([...models, "baseline"].sort());
  }
  expect(problems).toEqual([]);
  await page.close();
});

test("cancelling stops every thread, and leaves the earlier results working", async () => {
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  await press(page, "Breast cancer");
  await tickModels(page, ["lda"]);
  await train(page);
  const workers = () => expect.poll(() => page.workers().length, { timeout: 30_000 });
  // One holds the table, and one the model.
  const before = 2;
  await workers().toBe(before);

  await tickModels(page, ["forest", "boost"]);
  await page.getByText("More options").click();
  await page.getByLabel("Folds").fill("400");
  await press(page, "Train");
  await page.locator("#progress[value]").waitFor();
  await workers().toBeGreaterThan(before + 1);
  await press(page, "Cancel");
  await textOf(page, "#stage").toBe("Cancelled.");
  await workers().toBe(before);
  expect((await loadModel(await download(page, "model"))).family).toBe("lda");

  await page.getByLabel("Folds").fill("1");
  await expect(train(page)).rejects.toThrow('"folds"');
  await page.getByLabel("Folds").fill("");
  await tickModels(page, ["lda", "forest", "boost", "tree"]);
  await train(page);
  expect((await loadModel(await download(page, "model"))).family).toBe("tree");
  expect(problems).toEqual([]);
  await page.close();
});

test("hostile names and labels stay text, in the page and in the script, which makes the same model", async () => {
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  const name = '<i>"`+1+`".csv';
  await upload(page, name, hostileCsv());
  await page.getByLabel("Type of __proto__").selectOption("category");
  await tickModels(page, ["tree"]);
  await train(page);
  await page.getByText("Try a prediction").click();
  await page.locator("#inputs select").selectOption(LEVELS[0]);
  for (const field of await page.locator("#inputs input").all()) await field.fill("0");
  await textOf(page, "#prediction strong").toBe(CLASSES[0]);
  expect(await page.locator("#columns th").allTextContents()).toEqual([...PREDICTORS, RESPONSE]);
  const report = page.frameLocator("iframe");
  expect(await report.locator("h1").textContent()).toBe(`Predicting ${RESPONSE}`);
  for (const root of [page, report]) expect(await root.locator("body :is(script, img, b, i)").count()).toBe(0);
  expect(problems).toEqual([]);

  const data = await readTable(path(name, hostileCsv()));
  mkdirSync(path("node_modules"));
  symlinkSync(process.cwd(), path("node_modules/foldwise"));
  const script = path("train.mts", await download(page, "TypeScript"));
  expect(readFileSync(script, "utf8")).toContain('types: { ["__proto__"]: "category" }');
  execFileSync(process.execPath, ["--import", import.meta.resolve("tsx"), script], { cwd: path(".") });
  const [fromScript, fromPage] = [
    await loadModel(path("model.foldwise")),
    await loadModel(await download(page, "model")),
  ];
  expect(fromScript.probabilities(data)).toEqual(fromPage.probabilities(data));
  await page.close();
});

test("an ambiguous file is settled in the page", async () => {
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  const rows = Array.from(
    { length: 36 },
    (_, row) => `0${1 + (row % 9)}/0${1 + (row % 4)}/2024,café,${row === 5 ? "about 5" : row}`,
  );
  await upload(page, "sales.csv", Buffer.from(`day,shop,sales\n${rows.join("\n")}\n`, "latin1"));
  await textOf(page, "#reading-status").toBe("sales.csv could not be read.");
  await page.getByLabel("Encoding").fill("windows-1252");
  await press(page, "Read again");
  await press(page, "Date order: dmy");
  await press(page, "Missing values: about 5");
  await textOf(page, "#reading-status").toBe("sales.csv has 36 rows and 3 columns.");
  await textOf(page, "#columns").toMatch(/2024-01-01 to 2024-04-09.*café \(36\)/);

  await tickModels(page, ["linear"]);
  await page.getByText("More options").click();
  await page.getByLabel("A formula").fill("log(sales + 1) ~ day");
  await train(page);
  const command = await page.frameLocator("iframe").locator(".command").textContent();
  expect(command).toContain("--encoding windows-1252 --date-order dmy --missing 'about 5' --model linear --seed 1");
  await page.getByText("Try a prediction").click();
  await page.getByLabel("day (UTC)").fill("2024-03-05T00:00");
  const [sales] = (await loadModel(await download(page, "model"))).predict([{ day: "2024-03-05" }]);
  await textOf(page, "#prediction strong").toBe(String(Number(sales.toPrecision(4))));
  await textOf(page, "#prediction").toMatch(/^Predicted sales: /);
  expect(problems).toEqual([]);
  await page.close();
});

test.each(["libreoffice.xlsx", "pandas.parquet", "pyarrow-zstd.arrow"])("a dropped %s is read", async (name) => {
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  const file = `test/fixtures/files/${name}`;
  const dataTransfer = await page.evaluateHandle(
    ([bytes, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [[...readFileSync(file)], name],
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await textOf(page, "#reading-status").toMatch(/ has /);
  expect(await page.locator("#columns th").allTextContents()).toEqual((await readTable(file)).names);
  expect(problems).toEqual([]);
  await page.close();
});

test("a workbook large enough to be unzipped on another thread is read", async () => {
  const cell = (row) => (row === 1 ? 't="inlineStr"><is><t>size</t></is>' : `><v>${Math.sqrt(row)}</v>`);
  const rows = Array.from(
    { length: 20_001 },
    (_, at) => `<row r="${at + 1}"><c r="A${at + 1}" ${cell(at + 1)}</c></row>`,
  );
  const parts = unzipSync(readFileSync("test/fixtures/files/libreoffice.xlsx"));
  for (const name of Object.keys(parts).filter((part) => /sheet\d+\.xml$/.test(part))) {
    parts[name] = strToU8(`<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`);
  }
  const { page, problems } = await openWorkbench(browser, hosts.isolated.url);
  await upload(page, "large.xlsx", zipSync(parts));
  await textOf(page, "#reading-status").toBe("large.xlsx has 20,000 rows and 1 column.");
  expect(problems).toEqual([]);
  await page.close();
});

test("the keyboard alone goes from a sample to a download, on a phone's width", async () => {
  const { page, problems } = await openWorkbench(browser, hosts.plain.url, { viewport: { width: 360, height: 700 } });
  async function activate(text, key = "Enter") {
    const focused = () => page.evaluate(() => document.activeElement.value || document.activeElement.textContent);
    for (let presses = 0; (await focused()) !== text; presses++) {
      expect(presses).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key);
  }
  await activate("Penguins");
  await page.locator("#choosing").waitFor();
  await activate("tree", "Space");
  await activate("Train");
  await page.locator("#results-heading:focus").waitFor();
  const [file] = await Promise.all([page.waitForEvent("download"), activate("Download the model")]);
  expect((await loadModel(await file.path())).response).toBe("species");

  await page.frameLocator("iframe").locator("h1").waitFor();
  for (const frame of page.frames()) {
    const faults = await frame.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const { scrollWidth, clientWidth } = document.documentElement;
      const controls = [...document.querySelectorAll("input, select, textarea")];
      return {
        overflow: scrollWidth - clientWidth,
        unlabelled: controls.filter((one) => !one.labels.length && !one.ariaLabel).length,
      };
    });
    expect(faults).toEqual({ overflow: 0, unlabelled: 0 });
  }
  expect(problems).toEqual([]);
  await page.close();
});

test("the policy stops the page and its worker from reaching another server", async () => {
  const { page } = await openWorkbench(browser, hosts.isolated.url);
  await press(page, "Wine");
  await page.locator("#choosing").waitFor();
  const violationFor = (url) =>
    new Promise((resolve) => {
      self.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      fetch(url, { mode: "no-cors" }).then(
        () => resolve("sent"),
        () => {},
      );
    });
  for (const scope of [page, page.workers()[0]])
    expect(await scope.evaluate(violationFor, hosts.plain.url)).toBe("connect-src");
  await page.close();
});
