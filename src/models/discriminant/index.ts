export type { DiscriminantGroup, DiscriminantOptions } from "./groups.ts";
export { type Discriminant, type LdaFields, lda } from "./lda.ts";
export { type QdaFields, qda } from "./qda.ts";
