import type { Source } from "../protocol.ts";
import { SAMPLES } from "../samples.ts";
import { resetChoices, showChoices, tickAllPredictors } from "./choices.ts";
import { button, part, showingFailure } from "./dom.ts";
import { Engine } from "./engine.ts";
import { createReadOptions, readOptions } from "./read-options.ts";
import { showReading, showReadingFailure, showReadingStarted } from "./reading.ts";
import { clearResults } from "./results.ts";
import { cancelTraining, train } from "./training.ts";

let reader: Engine | undefined;

function onSubmit(id: string, action: () => void): void {
  part(id).onsubmit = (event): void => {
    event.preventDefault();
    action();
  };
}

async function read(file: File, response?: string): Promise<void> {
  const source: Source = { file, options: readOptions() };
  reader?.stop();
  cancelTraining();
  const engine = new Engine();
  reader = engine;
  showReadingStarted(file.name);
  part("choosing").inert = true;
  try {
    const reading = await engine.call("read", source);
    showReading(file.name, reading);
    await showChoices(engine, reading, response);
    if (reader !== engine) return;
    onSubmit("train-form", () => train(source));
    Object.assign(part("choosing"), { hidden: false, inert: false });
  } catch (error) {
    if (reader !== engine) return;
    showReadingFailure(file.name, (error as Error).message);
    part("choosing").hidden = true;
  }
}

function openFile(file: File | undefined, response?: string): void {
  if (file === undefined) return;
  part<HTMLFormElement>("read-form").reset();
  for (const id of ["reading-result", "choosing"]) part(id).hidden = true;
  resetChoices();
  clearResults();
  onSubmit("read-form", () => read(file, response));
  read(file, response);
}

async function openSample({ file, response }: (typeof SAMPLES)[number]): Promise<void> {
  const answer = await fetch(`samples/${file}`).catch(() => undefined);
  if (!answer?.ok) throw new Error(`${file} could not be loaded. Check that the page's server is still running.`);
  openFile(new File([await answer.blob()], file), response);
}

function acceptFiles(): void {
  const picker = part<HTMLInputElement>("file");
  picker.onchange = (): void => {
    openFile(picker.files?.[0]);
    // Otherwise the same file, corrected, could not be picked again.
    picker.value = "";
  };
  // The whole window takes a drop, since a near miss would make the browser leave the page.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      part("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") openFile(event.dataTransfer.files[0]);
    });
  }
}

createReadOptions();
acceptFiles();
part("samples").append(
  ...SAMPLES.map((sample) =>
    button(sample.label, () => showingFailure(part("sample-alert"), () => openSample(sample))),
  ),
);
part("tick-all").onclick = (): void => tickAllPredictors(true);
part("tick-none").onclick = (): void => tickAllPredictors(false);
part("cancel").onclick = cancelTraining;
part("not-isolated").hidden = crossOriginIsolated;
