export { type Eigen, symmetricEigen, symmetricEigenvalues } from "./eigen.ts";
export * from "./lease.ts";
export * from "./matrix.ts";
export * from "./products.ts";
export { applyQ, pivotedQr, type Qr } from "./qr.ts";
export * from "./svd.ts";
export * from "./triangular.ts";
export * from "./workspace.ts";
