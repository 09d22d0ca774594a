import { writeOutput } from "../../storage/index.ts";
import type { Outcome } from "../protocol.ts";
import { element, part, showingFailure } from "./dom.ts";
import type { Engine } from "./engine.ts";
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

export function showResults(engine: Engine, outcome: Outcome): void {
  clearResults();
  holder = engine;
  const downloads = {
    "download-model": async (): Promise<void> => writeOutput("model.foldwise", await engine.call("modelFile")),
    "download-report": (): Promise<void> => writeOutput("report.html", outcome.report),
    "download-script": (): Promise<void> => writeOutput("train.mts", outcome.script),
  };
  for (const [id, download] of Object.entries(downloads)) {
    part(id).onclick = (): Promise<void> => showingFailure(part("download-alert"), download);
  }
  part("report").replaceChildren(reportFrame(outcome.report));
  showPredictionForm(engine, outcome);
  part("results").hidden = false;
  part("results-heading").focus({ preventScroll: true });
  part("results").scrollIntoView();
}
