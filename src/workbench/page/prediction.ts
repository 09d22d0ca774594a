// The form for trying the model on one row.
import type { Cell } from "../../table/index.ts";
import type { Input, Outcome, Prediction } from "../protocol.ts";
import { element, field, optionsOf, part, showingFailure } from "./dom.ts";
import type { Engine } from "./engine.ts";

/** One field of the form. Left empty, it holds a missing value. */
interface Entry {
  readonly label: HTMLElement;
  get(): Cell;
  set(cell: Cell): void;
}

/** More levels than this are suggested while typing, rather than listed. */
const MOST_IN_MENU = 30;

function numberEntry({ name, type }: Input): Entry {
  const control = element("input", { type: type === "date" ? "datetime-local" : "number", step: "any" });
  return {
    label: field(type === "date" ? `${name} (UTC)` : name, control),
    get: () => {
      if (control.value === "") return null;
      return type === "date" ? new Date(control.valueAsNumber) : control.valueAsNumber;
    },
    set: (cell) => {
      control.valueAsNumber = cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : Number.NaN;
    },
  };
}

function labelEntry({ name, type, levels }: Input, position: number): Entry {
  const isTyped = levels.length > MOST_IN_MENU;
  const options = optionsOf(type === "boolean" ? ["false", "true"] : levels, isTyped ? undefined : "");
  const control = isTyped ? element("input") : element("select", {}, ...options);
  const label = field(name, control);
  if (isTyped) {
    control.setAttribute("list", `levels-${position}`);
    label.append(element("datalist", { id: `levels-${position}` }, ...options));
  }
  return {
    label,
    get: () => {
      if (control.value === "") return null;
      return type === "boolean" ? control.value === "true" : control.value;
    },
    set: (cell) => {
      control.value = String(cell ?? "");
    },
  };
}

function showPrediction(response: string, { text, probabilities, note }: Prediction, actual?: string): void {
  const shares = probabilities.map(([label, value]) =>
    element(
      "li",
      {},
      element("span", {}, label),
      element("meter", { value, ariaHidden: "true" }),
      element("span", { className: "figure" }, `${(100 * value).toFixed(1)}%`),
    ),
  );
  const remarks = [actual === undefined ? "" : `In this test row it really was ${actual}.`, note];
  part("prediction").replaceChildren(
    element("p", {}, `Predicted ${response}: `, element("strong", {}, text)),
    element("ul", { className: "shares" }, ...shares),
    element("p", { className: "hint" }, remarks.join(" ")),
  );
}

export function showPredictionForm(engine: Engine, { response, inputs, examples, modelFile }: Outcome): void {
  const entries = inputs.map((input, position) =>
    input.type === "number" || input.type === "date" ? numberEntry(input) : labelEntry(input, position),
  );
  let shown = 0;
  const predict = async (actual?: string): Promise<void> => {
    part("prediction").ariaBusy = "true";
    try {
      showPrediction(
        response,
        await engine.call(
          "predict",
          entries.map((entry) => entry.get()),
        ),
        actual,
      );
    } catch (error) {
      part("prediction").replaceChildren();
      throw error;
    } finally {
      part("prediction").ariaBusy = "false";
    }
  };
  const nextExample = async (): Promise<void> => {
    const { cells, actual } = examples[shown++ % examples.length];
    for (const [position, entry] of entries.entries()) entry.set(cells[position]);
    await predict(actual);
  };
  const alert = part("prediction-alert");
  part("inputs").replaceChildren(...entries.map(({ label }) => label));
  part("inputs").oninput = (): Promise<void> => showingFailure(alert, predict);
  part("next-example").onclick = (): Promise<void> => showingFailure(alert, nextExample);
  showingFailure(alert, async () => {
    await engine.call("load", modelFile);
    await nextExample();
  });
}
