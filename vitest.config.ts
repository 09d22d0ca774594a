import { defineConfig } from "vitest/config";

const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      { test: { ...patience, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/{textbook,system}/**"] } },
      { test: { ...patience, name: "textbook", include: ["test/textbook/**/*.test.ts"] } },
      {
        test: {
          ...patience,
          name: "system",
          globalSetup: "test/system/build.ts",
          include: ["test/system/**/*.test.ts"],
          exclude: ["test/system/package/**"],
        },
      },
      {
        test: {
          name: "package",
          testTimeout: 600_000,
          hookTimeout: 600_000,
          globalSetup: "test/system/package/pack.ts",
          include: ["test/system/package/*.test.ts"],
        },
      },
    ],
  },
});
