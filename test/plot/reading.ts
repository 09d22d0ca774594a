import { DOMParser } from "linkedom";

export function parse(picture) {
  return new DOMParser().parseFromString(String(picture), "image/svg+xml").documentElement;
}

export function find(picture, selector) {
  return [...parse(picture).querySelectorAll(selector)];
}

export function textsOf(picture, within = "") {
  return find(picture, `${within} text`).map((text) => text.textContent);
}

export function shiftOf(element) {
  return element
    .getAttribute("transform")
    .match(/translate\((.*?),(.*?)\)/)
    .slice(1)
    .map(Number);
}

/** Turns pixels back into values as a reader would, from the first and last tick labels of a one-panel picture. */
export function rulerOf(picture, axis) {
  const ticks = find(picture, `[aria-label="${axis}-axis tick label"] text`).map((text) => ({
    pixel: shiftOf(text)[axis === "x" ? 0 : 1],
    value: Number(text.textContent.replace("−", "-").replaceAll(",", "")),
  }));
  const [first, last] = [ticks[0], ticks.at(-1)];
  return (pixel) => first.value + ((pixel - first.pixel) * (last.value - first.value)) / (last.pixel - first.pixel);
}

export function cornersOf(path) {
  return [...path.getAttribute("d").matchAll(/(-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => [Number(x), Number(y)]);
}

export function numberOf(element, name) {
  return Number(element.getAttribute(name));
}

/** Names that would break out of text, an attribute or a lookup table. */
export function hostile(name) {
  return { year: "__proto__", Adelie: "constructor", male: "__proto__" }[name] ?? `<script>${name}</svg>"&`;
}
