import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** A user's shell has nothing of the npm script and the test runner that started us. */
const environment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|VITEST.*|npm_(package|lifecycle)_.*|npm_config_local_prefix)$/.test(name),
  ),
);

/** Rejects, with all that the program wrote, unless it succeeds. */
export function run(folder, program, args, env = {}) {
  const options = { cwd: folder, env: { ...environment, NO_COLOR: "1", ...env }, maxBuffer: 2 ** 26 };
  return promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** Makes a project of the files in consumer/, with a default install of Foldwise from `source`. */
export async function createProject(folder, source) {
  cpSync(join(import.meta.dirname, "consumer"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source]);
  cpSync(join(folder, "node_modules/foldwise/data/auto.csv"), join(folder, "public/auto.csv"));
}

// R: coef(lm(mpg ~ horsepower, Auto))
const LINE = [39.935861, -0.157845];

/** What `mainJob` of consumer/job.js returns wherever it runs. */
export function healthyJob(expect) {
  return {
    line: LINE.map((estimate) => expect.closeTo(estimate, 5)),
    beatsBaseline: true,
    isSameOnOneThread: true,
    isSameWhenLoaded: true,
    usedThread: true,
    usedKernel: true,
    picture: expect.stringMatching(/^<svg/),
    page: expect.stringMatching(/^<!doctype html>/i),
  };
}
