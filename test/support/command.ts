import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { afterAll } from "vitest";
import { run } from "../../src/cli/program.ts";

/** Runs a command line in this process, which is far quicker than starting one. */
export async function foldwise(...args) {
  const text = { stdout: "", stderr: "" };
  const sink = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        text[name] += chunk;
        done();
      },
    });
  const code = await run(args, { stdout: sink("stdout"), stderr: sink("stderr") });
  return { code, ...text };
}

/** A folder for one test file. The function returned gives a path in it, and writes the contents if there are any. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "foldwise-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, contents) => {
    const path = join(folder, name);
    if (contents !== undefined) writeFileSync(path, contents);
    return path;
  };
}
