// What only a real process shows: signals, pipes, a full disk, and ending by itself.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/command.ts";

const file = scratchFolder();
const cli = "dist/node/cli.js";
const shell = (line) => spawnSync("bash", ["-o", "pipefail", "-c", line], { encoding: "utf8" });

test("reads standard input, uses threads, and ends by itself", () => {
  const { status, stdout, stderr } = shell(`cat data/auto.csv | node ${cli} train - mpg -m forest --threads 2`);
  expect({ status, warned: stderr.includes("thread") }).toEqual({ status: 0, warned: false });
  expect(stdout).toContain("Winner: forest");
});

test("ends quietly when its reader has had enough", () => {
  const rows = file("long.csv", `weight\n${"2500\n".repeat(200_000)}`);
  const fit = `node ${cli} fit data/auto.csv "mpg ~ weight" --out ${file("weight.foldwise")} >/dev/null 2>&1`;
  expect(shell(`${fit} && node ${cli} predict ${file("weight.foldwise")} ${rows} | head -1`)).toMatchObject({
    status: 0,
    stdout: "prediction\n",
    stderr: "",
  });
});

test("leaves an earlier model untouched when the disk takes only part of the new one", () => {
  const out = file("kept.foldwise", "earlier");
  const { status, stderr } = shell(
    `trap "" XFSZ; ulimit -f 8; node ${cli} fit data/auto.csv mpg -m forest --out ${out}`,
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/Cannot write .*kept\.foldwise/);
  expect(readFileSync(out, "utf8")).toBe("earlier");
  expect(readdirSync(dirname(out)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("stops on Ctrl-C, and leaves an earlier model untouched", async () => {
  const out = file("interrupted.foldwise", "earlier");
  // The reader's note on "?" shows that the command is under way.
  const rows = file(
    "rows.csv",
    `x,y\n?,1\n${Array.from({ length: 20_000 }, (_row, x) => `${x},${Math.sin(x)}\n`).join("")}`,
  );
  const child = spawn("node", [cli, "fit", rows, "y", "-m", "forest", "--set", "trees=50000", "--out", out]);
  await once(child.stderr, "data");
  setTimeout(() => child.kill("SIGINT"), 300);
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(readFileSync(out, "utf8")).toBe("earlier");
});
