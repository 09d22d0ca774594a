#!/usr/bin/env node
import { run } from "./program.ts";

const interruption = new AbortController();
// Work stops at its next pause, and a file being written is finished first. A second Ctrl-C ends the process at once.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interruption.abort());

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, as `head` does, is no failure.
  if (error.code !== "EPIPE") process.stderr.write(`foldwise: Cannot write the output: ${error.message}.\n`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});
process.stderr.on("error", () => {});

process.exitCode = await run(process.argv.slice(2), {
  stdout: process.stdout,
  stderr: process.stderr,
  signal: interruption.signal,
});
// A read from a terminal or pipe would otherwise keep the process waiting.
if (interruption.signal.aborted) process.exit();
