import * as v from "valibot";
import type { StoredSchema } from "../../common/index.ts";
import { designOf, type Frame, fillDesign, type Layout } from "../../formula/index.ts";
import type { Contributions, Output, Predictor, Target } from "../../learner/index.ts";
import { BLOCK_ROWS, borrowWorkspace } from "../../math/index.ts";
import { applySoftmax, type LinkName, links } from "./links.ts";
import { pickDesignColumns } from "./subdesign.ts";

/**
 * η = intercept + Σ slope·(x − centre) + offset, over the columns x of the design. With "softmax" there is one η for
 * each class, and an offset has no effect. Otherwise there is one, which in classification is the positive class's.
 */
export interface LinearPredictor {
  readonly link: LinkName | "softmax";
  readonly coding: "treatment" | "indicators";
  /** Each column's mean in training. Taking it off first keeps the digits of columns that lie far from zero. */
  readonly centres: Float64Array;
  /** For each output, η at the centres. */
  readonly intercepts: Float64Array;
  /** Indexed `output * width + column`. */
  readonly slopes: Float64Array;
}

/** Works out η for some rows, row after row. Columns whose slopes are all zero are never built. */
export function linearScorer(model: LinearPredictor, layout: Layout): (frame: Frame, rows: Int32Array) => Float64Array {
  const { centres, intercepts, slopes } = model;
  const width = centres.length;
  const outputs = intercepts.length;
  const used = Array.from(centres.keys()).filter((column) =>
    intercepts.some((_, k) => slopes[k * width + column] !== 0),
  );
  const design = pickDesignColumns(designOf(layout, { coding: model.coding }), used);
  return (frame, rows) => {
    const scores = new Float64Array(rows.length * outputs);
    const stride = Math.min(BLOCK_ROWS, rows.length);
    const sums = used.length * stride;
    const offset = model.link === "softmax" ? undefined : frame.offset;
    borrowWorkspace(sums + stride, ({ values, standardize, axpy }) => {
      for (let start = 0; start < rows.length; start += stride) {
        const count = Math.min(stride, rows.length - start);
        fillDesign(design, frame, rows, start, count, values, stride);
        for (let j = 0; j < used.length; j++) standardize(j * stride, centres[used[j]], 1, count);
        for (let k = 0; k < outputs; k++) {
          for (let i = 0; i < count; i++) values[sums + i] = intercepts[k] + (offset ? offset[rows[start + i]] : 0);
          for (let j = 0; j < used.length; j++) axpy(slopes[k * width + used[j]], j * stride, sums, count);
          for (let i = 0; i < count; i++) scores[(start + i) * outputs + k] = values[sums + i];
        }
      }
    });
    return scores;
  };
}

/** From η, which it may overwrite, to a family's output. */
export function outputOfScores(scores: Float64Array, link: LinearPredictor["link"], target: Target): Output {
  if (link === "softmax") return { values: applySoftmax(scores, target.classes.length) };
  const { mean } = links[link];
  if (target.task === "regression") return { values: link === "identity" ? scores : scores.map(mean) };
  const values = new Float64Array(2 * scores.length);
  for (let row = 0; row < scores.length; row++) {
    const chance = Math.min(1, Math.max(0, mean(scores[row])));
    values[2 * row + target.positive] = chance;
    values[2 * row + 1 - target.positive] = 1 - chance;
  }
  return { values };
}

export function predictLinear(model: LinearPredictor, layout: Layout, target: Target): Predictor {
  const score = linearScorer(model, layout);
  return (frame, rows) => outputOfScores(score(frame, rows), model.link, target);
}

/** Each column adds slope·(x − centre), which the features of an interaction share equally. An offset is left out. */
export function linearContributions(model: LinearPredictor, frame: Frame, rows: Int32Array): Contributions {
  const { link, centres, intercepts, slopes } = model;
  const design = designOf(frame.layout, { coding: model.coding });
  const featureCount = frame.layout.features.length;
  const outputs = intercepts.length;
  const values = new Float64Array(rows.length * outputs * featureCount);
  const column = new Float64Array(rows.length);
  for (let j = 0; j < design.width; j++) {
    fillDesign(pickDesignColumns(design, [j]), frame, rows, 0, rows.length, column, rows.length);
    const { features } = design.columns[j];
    for (let k = 0; k < outputs; k++) {
      const share = slopes[k * design.width + j] / features.length;
      for (const feature of features) {
        for (let row = 0; row < rows.length; row++) {
          values[(row * outputs + k) * featureCount + feature] += share * (column[row] - centres[j]);
        }
      }
    }
  }
  return { scale: link === "softmax" ? "log-odds" : links[link].scale, baseline: intercepts.slice(), values };
}

export function linearPredictorSchema(layout: Layout, target: Target): StoredSchema<LinearPredictor> {
  const doubles = v.instance(Float64Array);
  return v.pipe(
    v.object({
      link: v.picklist([...(Object.keys(links) as LinkName[]), "softmax"]),
      coding: v.picklist(["treatment", "indicators"]),
      centres: doubles,
      intercepts: doubles,
      slopes: doubles,
    }),
    v.check(({ link, coding, centres, intercepts, slopes }) => {
      const { width } = designOf(layout, { coding });
      const outputs = link === "softmax" ? target.classes.length : 1;
      const hasPositive = target.classes.length === 2 && target.positive >= 0;
      const suitsTask = target.task === "regression" ? link !== "softmax" : link === "softmax" || hasPositive;
      return (
        suitsTask && centres.length === width && intercepts.length === outputs && slopes.length === outputs * width
      );
    }, "coefficients that match the design"),
  ) as StoredSchema<LinearPredictor>;
}
