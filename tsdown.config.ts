import { defineConfig, type UserConfig } from "tsdown";

const library = {
  index: "src/index.ts",
  plot: "src/plot/index.ts",
  report: "src/report/index.ts",
  worker: "src/study/worker.ts",
};
const shared: UserConfig = { dts: false, fixedExtension: false, logLevel: "warn", deps: { onlyBundle: false } };

// Development dependencies that the source imports are bundled, which keeps a user's install small.
export const nodeBuild: UserConfig = {
  ...shared,
  entry: { ...library, queue: "src/queue/index.ts", cli: "src/cli/main.ts" },
  platform: "node",
  outDir: "dist/node",
};

export default defineConfig([nodeBuild, { ...shared, entry: library, platform: "browser", outDir: "dist/browser" }]);
