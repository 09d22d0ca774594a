import { checkOptions, FoldwiseError, formatCount, type OptionSchemas } from "../../common/index.ts";
import { type Panel, panelMarkup } from "./panel.ts";
import { type Captions, compose, PADDING, type Picture, type PictureOptions, pictureOptions } from "./picture.ts";
import { moved } from "./svg.ts";
import { widest } from "./text.ts";

/** What a picture shows, before it is laid out. */
export interface Figure extends Captions {
  readonly panels: readonly Panel[];
  /** For axes that have the same units. */
  readonly isSquare?: boolean;
}

const GAP = 12;
const NARROWEST_PANEL = 195;
const ROW_HEIGHT = 22;

function naturalHeight({ panels, isSquare }: Figure, panelWidth: number): number {
  const rows = Math.max(...panels.map(({ y }) => y.names?.length ?? 0));
  const listed = 76 + rows * (rows > 20 ? 17 : ROW_HEIGHT);
  if (isSquare) return Math.max(panelWidth - 8, listed);
  if (panels.every(({ y }) => y.names && y.domain[0] > y.domain[1])) return Math.max(listed, 130);
  const hasUprightNames = panels.some(
    ({ x: { names = [] } }) => widest(names.slice(0, 50)) * names.length > panelWidth,
  );
  const least = panels.some(({ heading }) => heading) ? 225 : 200;
  return Math.max(least, listed, Math.min(0.6 * panelWidth + 30, 480)) + (hasUprightNames ? 70 : 0);
}

function columnCount(panelCount: number, width: number): number {
  const most = Math.max(1, Math.floor(width / NARROWEST_PANEL));
  return Math.min(most, panelCount === 4 ? 2 : panelCount, 4);
}

/** Lays the panels out in a grid. */
export function draw(figure: Figure, options: PictureOptions): Picture {
  const { panels, isSquare } = figure;
  if (panels.length === 0) throw new FoldwiseError("too-little-data", `${figure.title}: there is nothing to draw.`);
  const width = (options.width ?? (isSquare && panels.length === 1 ? 480 : 640)) - 2 * PADDING;
  const columns = columnCount(panels.length, width);
  const rows = Math.ceil(panels.length / columns);
  const across = (width + GAP) / columns;
  const least = Math.max(...panels.map(({ asides }) => (asides ? 76 + 14 * asides.length : 130)));
  const asked =
    options.height === undefined ? naturalHeight(figure, across - GAP) : (options.height + GAP) / rows - GAP;
  const down = Math.max(asked, least) + GAP;
  const markup = panels.map((panel, index) =>
    moved((index % columns) * across, Math.floor(index / columns) * down, panelMarkup(panel, across - GAP, down - GAP)),
  );
  return compose(figure, { markup: markup.join(""), width, height: rows * down - GAP + 2 }, options);
}

/** A picture's options, checked: those of every picture, and its `own`. */
export function readOptions<Options extends PictureOptions>(
  owner: string,
  options: Options | undefined,
  own: OptionSchemas<Omit<Options, keyof PictureOptions>>,
  required?: readonly (keyof Options & string)[],
): Options {
  return checkOptions(owner, { ...pictureOptions(), ...own } as OptionSchemas<Options>, options, required);
}

export function kindOf(subject: unknown): unknown {
  return (subject as { kind?: unknown } | null | undefined)?.kind;
}

export function refuse(owner: string, expected: string): never {
  throw new FoldwiseError("bad-option", `${owner} needs ${expected}.`);
}

/** Refuses anything but a result of this kind. `maker` is the function that gives one. */
export function checkKind(owner: string, subject: unknown, kind: string, maker = kind): void {
  if (kindOf(subject) !== kind) refuse(owner, `the result of ${maker}(…), awaited if it is a promise`);
}

/** "The 20 largest of 300 terms are shown.", if any are left out. */
export function shownNote(shown: number, total: number, which: string, things: string): string | false {
  return shown < total && `The ${formatCount(shown)} ${which} of ${formatCount(total)} ${things} are shown.`;
}
