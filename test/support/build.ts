import { build } from "tsdown";
import { nodeBuild } from "../../tsdown.config.ts";

/** Threads and the command run built code, so it must be as new as the source under test. */
export default async function setup() {
  await import("../../scripts/build-kernels.ts");
  await build({ ...nodeBuild, config: false });
}
