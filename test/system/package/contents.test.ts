import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { run } from "./support.ts";

const { tarball, project } = inject("installed");
const tool = (name, args) => run(project, resolve("node_modules/.bin", name), args);

describe("a default install", () => {
  const modules = join(project, "node_modules");
  const { packages } = JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8"));
  const files = readdirSync(modules, { recursive: true })
    .filter((name) => !name.startsWith(".vite"))
    .filter((name) => statSync(join(modules, name)).isFile());
  const packagesWith = (isWanted) => Object.keys(packages).filter((name) => isWanted(packages[name]));

  test("has under 100 packages and 30 MB", () => {
    expect(Object.keys(packages).length).toBeLessThan(100);
    expect(files.reduce((sum, name) => sum + statSync(join(modules, name)).size, 0)).toBeLessThan(30e6);
  });

  test("has no install script and no native code", () => {
    expect(packagesWith(({ hasInstallScript, os, cpu }) => hasInstallScript || os || cpu)).toEqual([]);
    expect(files.filter((name) => /\.(node|so|dylib|dll|exe|gyp)$/.test(name))).toEqual([]);
  });

  test.each([
    ["node", "valibot"],
    ["browser", "lz4js"],
    ["workbench", "@observablehq/plot"],
  ])("credits what dist/%s bundles", (folder, name) => {
    expect(readFileSync(join(modules, "foldwise/dist", folder, "licenses.txt"), "utf8")).toContain(`Name: ${name}`);
  });

  test("has the workbench, and leaves the queue's peers out", () => {
    expect(files).toContain("foldwise/dist/workbench/index.html");
    expect(Object.keys(packages).filter((name) => /bullmq|ioredis/.test(name))).toEqual([]);
  });
});

test("publint finds nothing", async () => {
  expect((await tool("publint", ["run", tarball, "--strict"])).stdout).toContain("All good");
});

test("arethetypeswrong finds nothing", async () => {
  // The default format depends on the terminal's width.
  const flags = ["--profile", "esm-only", "--no-definitely-typed", "--format", "ascii"];
  const { stdout } = await tool("attw", [tarball, ...flags]);
  expect(stdout).toMatch(/node16 \(from ESM\).*🟢/);
});

test.each([
  ["Node", ["--module", "nodenext"]],
  ["a bundler", ["--module", "preserve"]],
])("the types are exact for %s, with libraries checked too", async (_name, flags) => {
  const { stdout } = await tool("tsc", ["--strict", "--noEmit", "--target", "es2022", ...flags, "types.ts"]);
  expect(stdout).toBe("");
});
