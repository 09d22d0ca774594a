// The form that says what to predict, from what, and with which models.
import type { Task } from "../../learner/index.ts";
import type { MetricName } from "../../metrics/index.ts";
import type { Choices, Offer, Reading } from "../protocol.ts";
import { checkbox, checkboxesIn, part, refill, showingFailure } from "./dom.ts";
import type { Engine } from "./engine.ts";

let classes: Offer["classes"] = [];

function menu(id: string): HTMLSelectElement {
  return part(id);
}

function textOf(id: string): string | undefined {
  return part<HTMLInputElement>(id).value || undefined;
}

function numberOf(id: string): number | undefined {
  return textOf(id) === undefined ? undefined : Number(textOf(id));
}

function ticked(id: string): string[] {
  return checkboxesIn(part(id)).flatMap(({ checked, value }) => (checked ? [value] : []));
}

/** Replaces a list of boxes. Those that were there before keep what the user made of them. */
function refillBoxes(id: string, defaults: readonly (readonly [name: string, isTicked: boolean])[]): void {
  const earlier = new Map(checkboxesIn(part(id)).map(({ value, checked }) => [value, checked]));
  part(id).replaceChildren(...defaults.map(([name, isTicked]) => checkbox(name, earlier.get(name) ?? isTicked)));
}

function showOffer(offer: Offer): void {
  classes = offer.classes;
  part("task-hint").textContent = offer.task === "regression" ? "A number: regression." : "A class: classification.";
  refillBoxes(
    "models",
    offer.models.map((name) => [name, false]),
  );
  refill(menu("metric"), offer.metrics, "automatic");
  refill(menu("positive"), classes.map(String), "automatic");
  menu("positive").disabled = classes.length === 0;
}

function followResponse(engine: Engine): Promise<void> {
  const response = menu("response").value;
  for (const box of checkboxesIn(part("predictors")))
    (box.parentElement as HTMLElement).hidden = box.value === response;
  return showingFailure(part("train-alert"), async () => {
    showOffer(await engine.call("offer", response, textOf("task") as Task | undefined));
  });
}

export function resetChoices(): void {
  part<HTMLFormElement>("train-form").reset();
  for (const id of ["response", "predictors", "models"]) part(id).replaceChildren();
}

/** Fills the form for a table that `engine` holds. Choices survive reading the same file again. */
export async function showChoices(engine: Engine, { columns }: Reading, suggested?: string): Promise<void> {
  const names = columns.map(({ name }) => name);
  const response = [textOf("response"), suggested].find((name) => name !== undefined && names.includes(name));
  refill(menu("response"), names);
  menu("response").value = response ?? columns.findLast(({ isUsable }) => isUsable)?.name ?? names[0];
  refillBoxes(
    "predictors",
    columns.map(({ name, isUsable }) => [name, isUsable]),
  );
  for (const role of ["group", "time", "weights"]) refill(menu(role), names, "none");
  for (const id of ["response", "task"]) menu(id).onchange = (): Promise<void> => followResponse(engine);
  await followResponse(engine);
}

export function tickAllPredictors(isTicked: boolean): void {
  for (const box of checkboxesIn(part("predictors"))) box.checked = isTicked;
}

export function currentChoices(): Choices {
  const models = ticked("models");
  return {
    response: menu("response").value,
    predictors: ticked("predictors"),
    formula: textOf("formula")?.trim() || undefined,
    options: {
      models: models.length > 0 ? models : undefined,
      task: textOf("task") as Task | undefined,
      metric: textOf("metric") as MetricName | undefined,
      positive: classes[menu("positive").selectedIndex - 1],
      group: textOf("group"),
      time: textOf("time"),
      weights: textOf("weights"),
      testShare: numberOf("test-share"),
      folds: numberOf("folds"),
      seed: numberOf("seed"),
    },
  };
}
