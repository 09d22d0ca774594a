export { type FastRandom, fastRandom, hashSeed } from "./fast.ts";
export { normalQuantile } from "./normal-quantile.ts";
export {
  drawDistinct,
  type Random,
  type RandomOptions,
  random,
  type Sampler,
  samplerSchema,
  seedSchema,
} from "./random.ts";
