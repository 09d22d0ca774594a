export type Attributes = Readonly<Record<string, string | number | undefined>>;

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const GEOMETRY = /^(d|transform|c?[xy][12]?|r|width|height)$/;
const FRACTION = /-?\d+(\.\d+(e-\d+)?|e-\d+)/g;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Text that stays text. Characters that XML forbids become spaces. */
export function escapeText(text: string): string {
  return text.replace(/[&<>"\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => ENTITIES[character] ?? " ");
}

function attributeText(name: string, value: string): string {
  const rounded = GEOMETRY.test(name) ? value.replace(FRACTION, (part) => String(Math.round(+part * 10) / 10)) : value;
  return ` ${name}="${escapeText(rounded)}"`;
}

/** An element around `content`, which is markup already. Positions are rounded to a tenth of a pixel. */
export function tag(name: string, attributes: Attributes, content = ""): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const opening = `<${name}${given.map(([key, value]) => attributeText(key, String(value))).join("")}`;
  return content === "" ? `${opening}/>` : `${opening}>${content}</${name}>`;
}

/** One line of text, centred vertically on `y`. */
export function textAt(text: string, x: number, y: number, attributes: Attributes = {}): string {
  return tag("text", { x, y, dy: "0.35em", ...attributes }, escapeText(text));
}

export function moved(x: number, y: number, content: string, attributes: Attributes = {}): string {
  return tag("g", { transform: `translate(${x},${y})`, ...attributes }, content);
}
