import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { commandFor } from "../../src/report/command.ts";
import { foldwise, scratchFolder } from "../support/command.ts";
import { CLASSES, hostileCsv, RESPONSE } from "../support/hostile.ts";

const path = scratchFolder();
const studyOf = (formula) => ({ model: { formula }, seed: 1 });

/** The arguments that a real shell makes of a command. */
function wordsOf(command) {
  const output = execFileSync("sh", ["-c", `foldwise() { printf '%s\\0' "$@"; }; ${command}`], { encoding: "utf8" });
  return output.split("\0").slice(0, -1);
}

test("the command in a report gives the same report", async () => {
  const data = path("it's $HOME.csv", `a title\n${hostileCsv()}`);
  const flags = ["-m", "lda,tree", "--positive", CLASSES[0], "--skip", "1", "--header", "--test-share", "0.3"];
  const first = await foldwise("train", data, RESPONSE, ...flags, "--seed", "-7", "--report", path("first.html"));
  expect(first.stderr).toContain("Wrote the report to");
  const page = readFileSync(path("first.html"), "utf8");
  const command = parseHTML(page).document.querySelector(".command").textContent;
  const second = await foldwise(...wordsOf(command), "--report", path("second.html"));
  expect(second.stdout).toBe(first.stdout);
  expect(readFileSync(path("second.html"), "utf8")).toBe(page);
});

test("a shell reads any formula back as it was", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a~=#*?!&|;<>()[]{}$'\"\\ \n\té") });
  fc.assert(
    fc.property(text, (formula) => {
      expect(wordsOf(commandFor(studyOf(formula), { source: "a.csv" }))).toEqual([
        "train",
        "a.csv",
        formula,
        "--seed",
        "1",
      ]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("the command leaves out secrets and what cannot change the result", () => {
  const origin = { source: "https://me:secret@example.com/a.csv?token=secret", options: { threads: 2, executor: {} } };
  expect(commandFor(studyOf("y ~ ."), origin)).toBe("foldwise train https://example.com/a.csv 'y ~ .' --seed 1");
});

test("there is no command for options that flags cannot spell", () => {
  for (const given of [
    { read: { missing: ["a,b"] } },
    { read: { columns: ["y"] } },
    { options: { metric: { name: "own" } } },
  ]) {
    expect(commandFor(studyOf("y ~ ."), { source: "a.csv", ...given })).toBeUndefined();
  }
});

test("the reader's notes are in the report", async () => {
  const data = path("titled.csv", `Cars of the seventies\n${readFileSync("data/auto.csv", "utf8")}`);
  await foldwise("train", data, "mpg ~ . - name", "-m", "linear", "--report", path("titled.html"));
  expect(readFileSync(path("titled.html"), "utf8")).toContain("Took row 2 as the header");
});

test("--report refuses to replace the data or the model, before any work", async () => {
  const data = path("data.csv", hostileCsv());
  for (const flags of [
    ["--report", data],
    ["--report", path("same"), "--out", path("same")],
  ]) {
    const { code, stderr } = await foldwise("train", data, RESPONSE, ...flags);
    expect([code, stderr]).toEqual([1, expect.stringContaining("also reads or writes that file")]);
  }
  expect([readFileSync(data, "utf8"), existsSync(path("same"))]).toEqual([hostileCsv(), false]);
});
