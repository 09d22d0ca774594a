import { register } from "tsx/esm/api";

register();
const { serve } = await import("../../src/execution/index.ts");
const { squares } = await import("./jobs.ts");
serve([squares]);
