import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, inject, test } from "vitest";
import { createProject, healthyJob, run } from "./support.ts";

const { root, source, project } = inject("installed");
const COMMAND = "node_modules/.bin/foldwise";
const WATCH = "./watch-command.js";

// Prefixes that .ci/run fills from conda-forge.
const environments = process.env.FOLDWISE_ENVIRONMENTS ?? "/opt/envs";
const inPrefix = (prefix, name) => join(environments, prefix, "bin", name);
const runtimes = [
  { name: "Node 20", program: inPrefix("node20", "node"), version: /^v20\./, flags: [], preload: "--import" },
  {
    name: "the current Node",
    program: inPrefix("node", "node"),
    version: /^v(2[4-9]|[3-9]\d)\./,
    flags: [],
    preload: "--import",
  },
  { name: "Bun", program: inPrefix("runtimes", "bun"), version: /^\d/, flags: ["--no-install"], preload: "--preload" },
  {
    name: "Deno",
    program: inPrefix("runtimes", "deno"),
    version: /^deno/,
    flags: ["run", "--allow-read"],
    commandFlags: ["--allow-write", "--allow-env", "--allow-sys"],
    preload: "--preload",
  },
];
const quiet = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };

async function expectLibraryToWork(folder, program, flags) {
  const { stdout, stderr } = await run(folder, program, [...flags, "library.js"], quiet);
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual(healthyJob(expect));
}

async function expectCommandToWork(folder, foldwise) {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const outputs = ["--out", "mpg.foldwise", "--report", "report.html"];
  const trained = await foldwise(["train", "public/auto.csv", "mpg ~ . - name", "--threads", "2", ...outputs]);
  expect(trained.stdout).toContain("baseline");
  expect(trained.stderr).not.toContain("thread");
  expect(JSON.parse(read("seen.json"))).toEqual({ usedThread: true, usedKernel: true });
  expect(read("report.html")).toContain("<svg");
  const predicted = await foldwise(["predict", "mpg.foldwise", "public/auto.csv"]);
  expect(predicted.stdout.trimEnd().split("\n")).toHaveLength(read("public/auto.csv").trimEnd().split("\n").length);
}

describe.each(runtimes)(
  "installed from npm pack, in $name",
  ({ program, version, flags, commandFlags = [], preload }) => {
    test("the library runs the main job", async () => {
      expect((await run(project, program, ["--version"])).stdout).toMatch(version);
      await expectLibraryToWork(project, program, flags);
    });

    test("the command trains, reports and predicts", async () => {
      const env = { ...quiet, SEEN_FILE: "seen.json" };
      const script = "node_modules/foldwise/dist/node/cli.js";
      await expectCommandToWork(project, (args) =>
        run(project, program, [...flags, ...commandFlags, preload, WATCH, script, ...args], env),
      );
    });
  },
);

test("installed from npm pack, the command is on the project's path", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect((await run(project, COMMAND, ["--version"])).stdout).toBe(`${version}\n`);
});

test("CommonJS can require the library", async () => {
  const script = ["--input-type=commonjs", "--print", 'typeof require("foldwise").forest'];
  expect((await run(project, runtimes[0].program, script)).stdout).toBe("function\n");
});

test("installed from a git URL, the library and the command run the main job", async () => {
  const folder = join(root, "cloned");
  await createProject(folder, `git+${pathToFileURL(source)}`);
  await expectLibraryToWork(folder, process.execPath, []);
  const env = { NODE_OPTIONS: `--import ${WATCH}`, SEEN_FILE: "seen.json" };
  await expectCommandToWork(folder, (args) => run(folder, COMMAND, args, env));
});
