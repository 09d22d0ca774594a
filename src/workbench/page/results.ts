import { writeOutput } from "../../storage/index.ts";
import type { Outcome } from "../protocol.ts";
import { element, part } from "./dom.ts";
import { Engine } from "./engine.ts";
import { showPredictionForm } from "./prediction.ts";

/** The worker that holds the model on show. */
let holder: Engine | undefined;

/** The same page that is downloaded, in a frame that may run no script and is as tall as its content. */
function reportFrame(report: string): HTMLIFrameElement {
  const frame = element("iframe", { title: "The report" });
  frame.sandbox.add("allow-same-origin");
  frame.srcdoc = report;
  frame.onload = (): void => {
    const root = frame.contentDocument?.documentElement;
    if (root) new ResizeObserver(() => frame.setAttribute("height", String(root.offsetHeight + 1))).observe(root);
  };
  return frame;
}

export function clearResults(): void {
  holder?.stop();
  holder = undefined;
  part("results").hidden = true;
}

export function showResults(outcome: Outcome): void {
  clearResults();
  holder = new Engine();
  part("download-model").onclick = (): Promise<void> => writeOutput("model.foldwise", outcome.modelFile);
  part("download-report").onclick = (): Promise<void> => writeOutput("report.html", outcome.report);
  part("download-script").onclick = (): Promise<void> => writeOutput("train.mts", outcome.script);
  part("report").replaceChildren(reportFrame(outcome.report));
  showPredictionForm(holder, outcome);
  part("results").hidden = false;
  part("results-heading").focus({ preventScroll: true });
  part("results").scrollIntoView();
}
