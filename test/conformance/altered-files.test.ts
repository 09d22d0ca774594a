import { decode, encode } from "cborg/extended";
import { expect, test } from "vitest";
import { FoldwiseError, loadModel, modelToBytes, random } from "../../src/index.ts";
import { seal, unseal } from "../../src/storage/envelope.ts";
import { sampleRows, subjects } from "./learners.ts";

const rows = sampleRows(90, 6);
const numbers = [0, 1, -1, 2, 0.5, 255, 1e9, -1e9, 2 ** 31, Number.NaN, Infinity];
const anything = [...numbers, null, undefined, "", "constructor", true, [], {}, new Float64Array(1), new Int32Array(3)];

/** Every place in a record, as its owner and key. */
function placesOf(owner) {
  return Object.entries(owner).flatMap(([key, value]) => [
    { owner, key },
    ...(value && typeof value === "object" && !ArrayBuffer.isView(value) ? placesOf(value) : []),
  ]);
}

function alter(record, stream) {
  const pick = (values) => values[stream.below(values.length)];
  const { owner, key } = pick(placesOf(stream.below(2) ? record : { state: record.state }));
  const value = owner[key];
  const kind = stream.below(4);
  if (ArrayBuffer.isView(value) && kind > 1) value[stream.below(value.length || 1)] = pick(numbers);
  else if (value?.slice && kind === 1) owner[key] = value.slice(1);
  else owner[key] = pick(typeof value === "number" ? numbers : anything);
}

// The checksum is made anew, as by someone who alters a file on purpose.
test.each(subjects)("an altered file of $name is refused, or predicts and prints", async ({ learner }) => {
  const body = await unseal("model", await modelToBytes(await learner().fit(rows)));
  const stream = random(1);
  let refused = 0;
  for (let round = 0; round < 120; round++) {
    const record = decode(body);
    alter(record, stream);
    try {
      const model = await loadModel(await seal(encode(record)));
      expect(model.predict(rows.slice(0, 8))).toHaveLength(8);
      expect(String(model)).toBeTypeOf("string");
    } catch (error) {
      if (!(error instanceof FoldwiseError)) throw error;
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(20);
});
