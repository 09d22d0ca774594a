import type { Model } from "../../learner/index.ts";
import type { LdaFields, QdaFields } from "../../models/discriminant/index.ts";
import { asTable, type TableLike } from "../../table/index.ts";
import { jittered } from "../data/scatter.ts";
import { axisOf, type Variable } from "../data/variable.ts";
import { numberAxis, rowAxis } from "../drawing/axis.ts";
import { cloudKeys, cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions, shownNote } from "../drawing/figure.ts";
import { dots } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { styleAt } from "../drawing/style.ts";
import { percentText } from "../drawing/text.ts";
import { modelWith } from "./model.ts";
import { responseOf } from "./sweep.ts";

const MOST_TERMS = 12;
const MOST_CLASSES = 42;

/** Each class's mean of each term. */
export function classMeansPlot(model: Model & QdaFields, given?: PictureOptions): Picture {
  const groups = model.groups.slice(0, MOST_CLASSES);
  const terms = Object.keys(groups[0].means);
  const y = rowAxis(
    "",
    groups.map((group) => String(group.class)),
  );
  const panels = terms.slice(0, MOST_TERMS).map((term): Panel => {
    const means = groups.map((group) => group.means[term]);
    return {
      x: numberAxis(`Mean ${term}`, means),
      y,
      marks: means.map((mean, row) => dots([[mean, row]], styleAt(row), { r: 4 })),
    };
  });
  const notes = [
    shownNote(MOST_TERMS, terms.length, "first", "terms"),
    shownNote(MOST_CLASSES, model.groups.length, "first", "classes"),
  ];
  return draw({ title: `Means by ${model.response}`, panels, notes }, readOptions("plot", given, {}));
}

/** The rows along the first two linear discriminants, or along the only one, by class. */
export function discriminantPlot(source: Model, data: TableLike, given?: PictureOptions): Picture {
  const options = readOptions("discriminantPlot", given, {});
  const [model, table] = [modelWith<LdaFields>("discriminantPlot", source, "discriminants", "lda"), asTable(data)];
  const [response, coordinates] = [responseOf(model, table), model.coordinates(table)];
  const [x, y = response] = model.discriminants.slice(0, 2).map(
    ({ name, proportionOfTrace }, side): Variable => ({
      name: `${name} (${percentText(proportionOfTrace)} of the variance between classes)`,
      values: Float64Array.from(coordinates, (place) => place?.[side] ?? NaN),
    }),
  );
  const marks = [cloudMarks({ xs: x.values, ys: jittered(y, 1), groups: response.values })];
  const keys = cloudKeys(response.levels?.slice(0, MOST_CLASSES), table.rowCount);
  const figure = {
    title: `Linear discriminants of ${response.name}`,
    keys,
    legendTitle: response.name,
    notes: [cloudNote(table.rowCount)],
  };
  return draw({ ...figure, panels: [{ x: axisOf(x), y: axisOf(y), marks }] }, options);
}
