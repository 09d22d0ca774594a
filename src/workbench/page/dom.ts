type Tags = HTMLElementTagNameMap;
type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** The one way that the page makes content. Strings become text nodes, so no text of the user's is ever markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A part of index.html. */
export function part<Part extends HTMLElement = HTMLElement>(id: string): Part {
  return document.getElementById(id) as Part;
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

export function field(label: string, control: Control): HTMLLabelElement {
  return element("label", { className: "field" }, element("span", {}, label), control);
}

export function checkbox(label: string, checked: boolean): HTMLLabelElement {
  return element(
    "label",
    {},
    element("input", { type: "checkbox", value: label, checked }),
    element("span", {}, label),
  );
}

export function checkboxesIn(parent: HTMLElement): HTMLInputElement[] {
  return [...parent.querySelectorAll("input")];
}

/** The value is set apart from the text, in which a browser would collapse spaces. */
export function optionsOf(values: readonly string[], blank?: string): HTMLOptionElement[] {
  return [...(blank === undefined ? [] : [new Option(blank, "")]), ...values.map((value) => new Option(value, value))];
}

/** Replaces a menu's options, and keeps the choice if it is still among them. */
export function refill(menu: HTMLSelectElement, values: readonly string[], blank?: string): void {
  const { value } = menu;
  menu.replaceChildren(...optionsOf(values, blank));
  if (values.includes(value)) menu.value = value;
}

/** Runs an action of the user's, and shows in `alert` why it failed. Work that was stopped on purpose did not fail. */
export async function showingFailure(alert: HTMLElement, action: () => Promise<void>): Promise<void> {
  alert.replaceChildren();
  try {
    await action();
  } catch (error) {
    if ((error as Error).name !== "AbortError") alert.textContent = (error as Error).message;
  }
}
