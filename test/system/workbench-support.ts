import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

export function launchChromium() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  if (executablePath === undefined) throw new Error("These tests need chromium on the PATH.");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}

/** `foldwise ui` as a process of its own. */
export async function startUi() {
  const child = spawn(process.execPath, ["dist/node/cli.js", "ui"], { stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout, "data"), exit]);
  if (typeof line === "number") throw new Error(`foldwise ui exited with code ${line}.`);
  return { url: String(line).trim(), stop: () => child.kill("SIGINT") && exit };
}

/** A host that sends no special header, and has the workbench in a subfolder. */
export async function startStaticHost() {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer(async ({ url }, response) => {
    const name = url.replace(/\/$/, "/index.html");
    const body = await readFile(join("dist", name)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/workbench/`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Opens the workbench. `problems` collects errors, warnings, dialogs and requests that could carry data away. */
export async function openWorkbench(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(90_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    if (
      request.method() !== "GET" ||
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(url) ||
      request.url().includes("?")
    )
      problems.push(request.url());
  });
  await page.goto(url);
  return { page, problems };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function upload(page, name, contents) {
  await page.getByLabel("Choose a file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(contents) });
}

export async function tickModels(page, models) {
  for (const name of models) await page.locator("#models").getByLabel(name, { exact: true }).click();
}

export async function train(page) {
  await press(page, "Train");
  await page.locator("#cancel").waitFor({ state: "hidden" });
  const failure = await page.locator("#train-alert").textContent();
  if (failure) throw new Error(failure);
}

export async function download(page, what) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, `Download the ${what}`)]);
  return readFile(await file.path());
}
