import { relative, sep } from "node:path";
import { defineConfig, type UserConfig } from "tsdown";
import { listLicenses } from "./scripts/licenses.ts";

const library = { index: "src/index.ts", plot: "src/plot/index.ts", report: "src/report/index.ts" };
const worker = "src/study/worker.ts";
const queue = "src/queue/index.ts";

// Development dependencies that the source imports are bundled, which keeps a user's install small.
const shared: UserConfig = {
  dts: false,
  fixedExtension: false,
  logLevel: "warn",
  deps: { onlyBundle: false },
  // The same library in one file.
  alias: { linkedom: "linkedom/worker" },
  checks: { ineffectiveDynamicImport: false, pluginTimings: false },
};

const LOADED_ON_DEMAND = /^src\/(cli|export|plot|queue|report|workbench|table\/read)\//;

function isLibrary(file: string): boolean {
  const path = relative(".", file).replaceAll(sep, "/");
  return path.startsWith("src/") && path !== worker && !LOADED_ON_DEMAND.test(path);
}

// Node pays for each file that it loads, so all that `import "foldwise"` needs is one.
export const nodeBuild: UserConfig = {
  ...shared,
  entry: { ...library, worker, queue, cli: "src/cli/main.ts" },
  platform: "node",
  outDir: "dist/node",
  plugins: listLicenses("dist/node/licenses.txt"),
  deps: { ...shared.deps, alwaysBundle: ["valibot"] },
  outputOptions: { codeSplitting: { groups: [{ name: "library", test: isLibrary }] }, comments: { jsdoc: false } },
};

// A bundler splits a page's code by file, so each module stays one. They lie side by side, next to the worker.
const browserBuild: UserConfig = {
  ...shared,
  entry: { ...library, worker },
  platform: "browser",
  outDir: "dist/browser",
  plugins: listLicenses("dist/browser/licenses.txt"),
  unbundle: true,
  outputOptions: {
    entryFileNames: ({ name }) => `${name.replace(/^src\//, "").replaceAll("/", ".")}.js`,
  },
};

const typesBuild: UserConfig = {
  ...shared,
  entry: { ...library, queue },
  outDir: "dist/types",
  dts: { emitDtsOnly: true },
};

export default defineConfig([nodeBuild, browserBuild, typesBuild]);
