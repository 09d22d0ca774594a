/** The browser's tests run the built workbench, so it must be as new as the source under test. */
export default async function setup() {
  await import("../../scripts/build-kernels.ts");
  await import("../../scripts/build-workbench.ts");
}
