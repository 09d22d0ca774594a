// Checks the worked examples in FOLDER, which holds reference/textbook.json and data/.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

const [folder, ...filters] = process.argv.slice(2);
if (folder === undefined) {
  console.error("Usage: npm run test:textbook -- FOLDER [FILTER]");
  process.exit(2);
}
const { status } = spawnSync(
  process.execPath,
  ["node_modules/vitest/vitest.mjs", "run", "--project", "textbook", ...filters],
  { stdio: "inherit", env: { ...process.env, FOLDWISE_TEXTBOOK: resolve(folder) } },
);
process.exit(status ?? 1);
