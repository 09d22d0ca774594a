import type { Progress, RunOptions } from "../execution/index.ts";
import type { RunFlags } from "./flags.ts";
import type { Terminal } from "./terminal.ts";

/** Runs work that learns, under the command's seed and threads, with a progress bar when a person is watching. */
export async function withProgress<Result>(
  { stderr, signal }: Terminal,
  { seed, threads }: RunFlags,
  work: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  if (!stderr.isTTY) return work({ seed, threads, signal });
  const { default: progress } = await import("cli-progress");
  const bar = new progress.SingleBar(
    {
      stream: stderr,
      format: "{stage} {bar} {value}/{total}  {duration_formatted}",
      clearOnComplete: true,
      // Otherwise the bar turns the terminal's wrapping off, and Ctrl-C would leave it so.
      linewrap: true,
      barsize: 30,
    },
    progress.Presets.shades_classic,
  );
  const onProgress = ({ stage, done, total }: Progress): void => {
    bar.setTotal(total);
    bar.update(done, { stage });
  };
  bar.start(1, 0, { stage: "Preparing" });
  try {
    return await work({ seed, threads, signal, onProgress });
  } finally {
    bar.stop();
  }
}
