// Chromium allows a page about 120 WebAssembly memories, over all its threads.
import { afterEach, expect, test, vi } from "vitest";
import { readTable, study } from "../../src/index.ts";
import { loadCatalogue } from "../../src/study/index.ts";

const penguins = await readTable("data/penguins.csv");
const families = (await loadCatalogue())
  .filter(({ family }) => family.tasks.includes("classification"))
  .map(({ family }) => family.name);
afterEach(() => vi.restoreAllMocks());

test.each(families)("a study of %s makes no memory for each candidate or inner fold", async (name) => {
  const { Memory } = WebAssembly;
  const made = vi.spyOn(WebAssembly, "Memory").mockImplementation(
    class {
      constructor(size) {
        // biome-ignore lint/correctness/noConstructorReturn: kernels accept only a real memory.
        return new Memory(size);
      }
    },
  );
  await study(penguins, "sex", { models: [name], folds: 2, threads: 1 });
  expect(made.mock.calls.length).toBeLessThanOrEqual(8);
});
