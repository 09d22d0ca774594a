// Builds the workbench into dist/workbench/, a folder that any static host can serve.
import { build, type UserConfig } from "tsdown";
import { SAMPLES } from "../src/workbench/samples.ts";
import { listLicenses } from "./licenses.ts";

const outDir = "dist/workbench";
const shared: UserConfig = {
  outDir,
  platform: "browser",
  minify: true,
  // A lazy chunk must never import an entry, which would take over the messages of whichever worker loads it.
  inputOptions: { preserveEntrySignatures: "strict" },
  dts: false,
  fixedExtension: false,
  logLevel: "warn",
  deps: { alwaysBundle: () => true, onlyBundle: false },
};

// The engine's pool starts its threads from a worker.js beside its own code.
await build({
  ...shared,
  config: false,
  entry: { engine: "src/workbench/engine/main.ts", worker: "src/study/worker.ts" },
  plugins: listLicenses(`${outDir}/licenses.txt`),
});
await build({
  ...shared,
  config: false,
  clean: false,
  entry: { page: "src/workbench/page/main.ts" },
  copy: [
    "src/workbench/*.{html,css}",
    { from: ["data/README.md", ...SAMPLES.map(({ file }) => `data/${file}`)], to: `${outDir}/samples` },
  ],
});
