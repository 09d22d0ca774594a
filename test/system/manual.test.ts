// Runs the code of the README and the manual: each page's `ts` blocks as one module, and its `foldwise` command lines.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/command.ts";

const run = promisify(execFile);
const scratch = scratchFolder();
const pages = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
/** These serve until they are stopped, or need a server; their own tests start them. */
const SERVING = /foldwise (ui|worker)\b|--redis/;

function blocksOf(page, language) {
  return [...readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(
    ([, code]) => code,
  );
}

/** A project of a user's that has Foldwise installed, and the bundled tables. */
function projectFor(page) {
  const folder = scratch(page.replaceAll("/", "-"));
  if (existsSync(folder)) return folder;
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(resolve("."), join(folder, "node_modules/foldwise"));
  symlinkSync(resolve("data"), join(folder, "data"));
  return folder;
}

describe.each(pages)("%s", (page) => {
  const commands = blocksOf(page, "sh")
    .flatMap((block) => block.replaceAll("\\\n", " ").split("\n"))
    .filter((line) => /^(npx )?foldwise /.test(line) && !SERVING.test(line));
  const code = blocksOf(page, "ts");

  if (commands.length > 0) {
    test("has commands that succeed", async () => {
      const script = [
        `foldwise() { node "${resolve("dist/node/cli.js")}" "$@"; }`,
        ...commands.map((line) => line.replace(/^npx /, "")),
      ];
      await expect(
        run("bash", ["-ec", script.join("\n")], { cwd: projectFor(page), maxBuffer: 1e8 }),
      ).resolves.toBeDefined();
    });
  }

  if (code.length > 0) {
    test("has code that runs", async () => {
      const module = join(projectFor(page), "page.mts");
      writeFileSync(module, code.join("\n"));
      const args = ["--import", import.meta.resolve("tsx"), module];
      await expect(run("node", args, { cwd: dirname(module), maxBuffer: 1e8 })).resolves.toBeDefined();
    });
  }

  test("links only to files that exist", () => {
    const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#\s]+)[^)]*\)/g)].map(
      ([, link]) => link,
    );
    expect(links.filter((link) => !existsSync(join(dirname(page), link)))).toEqual([]);
  });
});
