import { FoldwiseError } from "../../common/index.ts";
import {
  type Calibration,
  calibration,
  formatLevel,
  type HasScored,
  labelOption,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  rocCurve,
} from "../../metrics/index.ts";
import type { Label } from "../../table/index.ts";
import { rateAxis } from "../drawing/axis.ts";
import { draw, kindOf, readOptions, shownNote } from "../drawing/figure.ts";
import { dots, errorBars, GUIDE, guide, keyOf, line, type Point, seriesKeys, thinned } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { styleAt } from "../drawing/style.ts";
import { checkScored } from "./scored.ts";

export interface CurvePlotOptions extends PictureOptions {
  /** The class to set against the rest. Default: the positive one, or else each in turn. */
  readonly positive?: Label;
}

/** A curve, a result that carries its predictions, or several of either by name. */
export type CurveSource<Curve> = Curve | HasScored | Readonly<Record<string, Curve | HasScored>>;

interface Curves<Curve> {
  readonly curves: readonly (Curve & { readonly name: string })[];
  readonly note: string | false;
  readonly options: PictureOptions;
}

type Maker<Curve> = (source: HasScored, options: { positive?: Label }) => Curve;

const MOST_CURVES = 12;

/** The classes that have rows, the commonest first. */
function classesToDraw({ scored: { classes, actual, positive } }: HasScored): readonly Label[] {
  if (classes.length === 0 || positive >= 0) return [classes[positive]];
  const counts = new Int32Array(classes.length);
  for (const position of actual) counts[position]++;
  const present = [...classes.keys()].filter((position) => counts[position] > 0);
  if (present.length > MOST_CURVES) present.sort((a, b) => counts[b] - counts[a]);
  return present.map((position) => classes[position]);
}

function curvesOf<Curve extends { readonly kind: string; readonly positive: Label }>(
  owner: string,
  [kind, make]: [Curve["kind"], Maker<Curve>],
  source: CurveSource<Curve>,
  given: CurvePlotOptions | undefined,
): Curves<Curve> {
  const options = readOptions(owner, given, { positive: labelOption() });
  const isSingle = typeof kindOf(source) === "string" || Object.keys(source ?? {}).length === 0 || "scored" in source;
  const named: [string, unknown][] = isSingle ? [["", source]] : Object.entries(source);
  const wanted = named.flatMap(([name, entry]): (() => [string, Curve])[] => {
    if (kindOf(entry) === kind) return [() => [name, entry as Curve]];
    const result = checkScored(owner, entry);
    const classes = options.positive === undefined ? classesToDraw(result) : [options.positive];
    return classes.map((positive) => () => [
      name && classes.length > 1 ? `${name}, ${positive}` : name,
      make(result, { positive }),
    ]);
  });
  if (wanted.length === 0) throw new FoldwiseError("too-little-data", `${owner} has no rows to draw.`);
  const curves = wanted.slice(0, MOST_CURVES).map((build) => {
    const [name, curve] = build();
    return { ...curve, name: name || String(curve.positive) };
  });
  const isOfClasses = isSingle && curves.length > 1;
  const shown = shownNote(
    curves.length,
    wanted.length,
    isOfClasses ? "commonest" : "first",
    isOfClasses ? "classes" : "curves",
  );
  return { curves, options, note: isOfClasses ? `Each class against the rest. ${shown || ""}` : shown };
}

function diagonal(): ReturnType<typeof line> {
  return line(
    [
      [0, 0],
      [1, 1],
    ],
    GUIDE,
    { strokeWidth: 1.2 },
  );
}

/** Sensitivity against the false positive rate, with the area under each curve. */
export function rocPlot(source: CurveSource<RocCurve>, given?: CurvePlotOptions): Picture {
  const { curves, note, options } = curvesOf("rocPlot", ["rocCurve", rocCurve], source, given);
  const marks = curves.map(({ specificity, sensitivity }, index) =>
    line(
      thinned(
        specificity.map((rate) => 1 - rate),
        sensitivity,
      ),
      styleAt(index),
    ),
  );
  const [x, y] = [rateAxis("False positive rate (1 − specificity)"), rateAxis("True positive rate (sensitivity)")];
  const keys = [
    ...seriesKeys(
      curves.map(({ name, auc }) => `${name} (AUC ${auc.toFixed(3)})`),
      "line",
    ),
    keyOf("Guessing", "line", GUIDE),
  ];
  return draw(
    { title: "ROC curve", panels: [{ x, y, marks: [diagonal(), marks] }], keys, notes: [note], isSquare: true },
    options,
  );
}

/** Precision against recall, with the average precision of each curve. */
export function precisionRecallPlot(source: CurveSource<PrecisionRecallCurve>, given?: CurvePlotOptions): Picture {
  const { curves, note, options } = curvesOf(
    "precisionRecallPlot",
    ["precisionRecallCurve", precisionRecallCurve],
    source,
    given,
  );
  // Steps, since the average precision is the area under them and a straight line would promise too much.
  const marks = curves.map(({ recall, precision }, index) =>
    line([[0, precision[0]], ...thinned(recall, precision)], styleAt(index), { curve: "step-before" }),
  );
  const keys = seriesKeys(
    curves.map(({ name, averagePrecision }) => `${name} (AP ${averagePrecision.toFixed(3)})`),
    "line",
  );
  if (curves.every(({ prevalence }) => prevalence === curves[0].prevalence)) {
    marks.unshift(guide("y", curves[0].prevalence));
    keys.push(keyOf("Guessing", "line", GUIDE));
  }
  const panels = [{ x: rateAxis("Recall"), y: rateAxis("Precision"), marks }];
  return draw(
    { title: "Precision-recall curve", panels, keys, notes: ["AP is the average precision.", note], isSquare: true },
    options,
  );
}

/** How often a class occurs, against the probability that it was given. */
export function calibrationPlot(source: CurveSource<Calibration>, given?: CurvePlotOptions): Picture {
  const { curves, note, options } = curvesOf("calibrationPlot", ["calibration", calibration], source, given);
  const hasBars = curves.length <= 3;
  const marks = curves.map(({ bins }, index) => {
    const points = bins.map(({ predicted, observed }): Point => [predicted, observed]);
    const bars = errorBars(
      bins.map(({ predicted, interval }) => [predicted, interval.lower, interval.upper]),
      styleAt(index).color,
    );
    return [
      hasBars ? bars : null,
      line(points, styleAt(index), { strokeWidth: 1.3 }),
      dots(points, styleAt(index), { r: 3.5 }),
    ];
  });
  const panels = [{ x: rateAxis("Predicted probability"), y: rateAxis("Observed share"), marks: [diagonal(), marks] }];
  const keys = [
    ...seriesKeys(
      curves.map(({ name, error }) => `${name} (error ${error.toFixed(3)})`),
      "point",
    ),
    keyOf("Perfect", "line", GUIDE),
  ];
  const notes = [
    `Each point is a bin of rows${hasBars ? `, with its ${formatLevel(curves[0].bins[0].interval.level)} interval` : ""}.`,
    note,
  ];
  return draw({ title: "Calibration", panels, keys, notes, isSquare: true }, options);
}
