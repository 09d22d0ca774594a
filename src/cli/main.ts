#!/usr/bin/env node
import { run } from "./program.ts";

const interruption = new AbortController();
const SIGNALS = ["SIGINT", "SIGTERM"];

function catchInterrupts(): () => void {
  const interrupt = (): void => interruption.abort();
  for (const signal of SIGNALS) process.once(signal, interrupt);
  return () => {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  };
}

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
  catchInterrupts,
});
// A connection that was cut short would otherwise keep the process waiting.
if (interruption.signal.aborted) process.exit();
