import type { Progress } from "../../execution/index.ts";
import type { Source } from "../protocol.ts";
import { currentChoices } from "./choices.ts";
import { part, showingFailure } from "./dom.ts";
import { Engine } from "./engine.ts";
import { showResults } from "./results.ts";

let running: Engine | undefined;

function showProgress({ stage, done, total }: Progress): void {
  const bar = part<HTMLProgressElement>("progress");
  // A screen reader would repeat an unchanged stage at every step.
  if (part("stage").textContent !== `${stage}…`) part("stage").textContent = `${stage}…`;
  if (done === 0) bar.removeAttribute("value");
  else bar.value = done / total;
}

function showRunning(isRunning: boolean): void {
  const [from, to] = isRunning ? [part("train"), part("cancel")] : [part("cancel"), part("train")];
  const hadFocus = document.activeElement === from;
  [from.hidden, to.hidden, part("progress").hidden] = [true, false, !isRunning];
  if (hadFocus) to.focus({ preventScroll: true });
  if (!isRunning) part("stage").textContent = "";
}

export function cancelTraining(): void {
  if (running === undefined) return;
  running.stop();
  running = undefined;
  showRunning(false);
  part("stage").textContent = "Cancelled.";
}

/** Each run has a worker of its own, so ending it frees its threads and memory, and leaves earlier results working. */
export async function train(source: Source): Promise<void> {
  if (running) return;
  const engine = new Engine(showProgress);
  running = engine;
  showRunning(true);
  showProgress({ stage: "Preparing", done: 0, total: 0 });
  await showingFailure(part("train-alert"), async () => {
    showResults(await engine.call("train", source, currentChoices()));
  });
  engine.stop();
  if (running !== engine) return;
  running = undefined;
  showRunning(false);
}
