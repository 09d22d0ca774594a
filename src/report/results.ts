import { counted, formatNumber } from "../common/index.ts";
import { calibration, formatInterval } from "../metrics/index.ts";
import {
  calibrationPlot,
  confusionPlot,
  precisionRecallPlot,
  predictedPlot,
  residualPlot,
  rocPlot,
} from "../plot/index.ts";
import type { Study } from "../study/index.ts";
import { responseName } from "./answer.ts";
import { FULL_WIDTH, figure, gallery, HALF_WIDTH, wideFigure } from "./figures.ts";
import { bullets, type Content, grid, html, type Markup, paragraph, section } from "./html.ts";
import { metricInWords, named } from "./words.ts";

const MOST_CLASSES_DRAWN = 20;
const FEW_CLASSES = 8;
const MOST_BINS = 10;
const LEAST_ROWS_IN_BIN = 15;

function metricRows({ comparison, evaluation, baseline }: Study): Content[][] {
  return [...new Set([comparison.metric, ...Object.keys(evaluation.metrics)])].map((name) => {
    const interval = evaluation.intervals?.[name];
    return [
      name,
      html`<strong>${formatNumber(evaluation.metrics[name])}</strong>`,
      interval && !Number.isNaN(interval.lower) && formatInterval(interval),
      formatNumber(baseline.metrics[name]),
      metricInWords(name),
    ];
  });
}

function regressionFigures(study: Study): Content {
  const options = { ...HALF_WIDTH, response: responseName(study) };
  return [
    figure("Perfect predictions would lie on the diagonal.", () => predictedPlot(study.evaluation, options)),
    figure("The errors. A slope or a funnel shows where the model is weak.", () =>
      residualPlot(study.evaluation, options),
    ),
  ];
}

function classFigures({ model, evaluation }: Study): Content {
  if (model.classes.length > MOST_CLASSES_DRAWN) return paragraph("There are too many classes to draw.");
  const [place, size] = model.classes.length > FEW_CLASSES ? [wideFigure, FULL_WIDTH] : [figure, HALF_WIDTH];
  const bins = Math.max(2, Math.min(MOST_BINS, Math.floor(evaluation.rowCount / LEAST_ROWS_IN_BIN)));
  return [
    place("Right predictions are on the diagonal.", () => confusionPlot(evaluation, size)),
    figure("The nearer to the top left corner, the better. The diagonal is chance.", () =>
      rocPlot(evaluation, HALF_WIDTH),
    ),
    model.positive !== undefined && [
      figure("Finding more of the positive rows costs more false alarms.", () =>
        precisionRecallPlot(evaluation, HALF_WIDTH),
      ),
      figure("Near the diagonal, the probabilities can be taken at their word.", () =>
        calibrationPlot(calibration(evaluation, { bins, equal: "count" }), HALF_WIDTH),
      ),
    ],
  ];
}

export function resultsSection(study: Study): Markup {
  const { model, evaluation } = study;
  return section(
    "Test results",
    paragraph(
      `The winner was fitted on all training rows, and scored once on ${counted(evaluation.rowCount, "test row")}.`,
      model.positive !== undefined && html` The positive class is ${named(model.positive)}.`,
    ),
    grid("Test scores", ["Metric", model.family, "95% interval", "Baseline", "Meaning"], metricRows(study), "lrrrl"),
    bullets(evaluation.notes),
    gallery(model.task === "regression" ? regressionFigures(study) : classFigures(study)),
  );
}
