import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const WITH_DATABASE = {
  globalSetup: ["e2e/support/global-setup.ts"],
  // Generous, because tests wait on conditions and share the machine with the processes that they start.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)).replace(/\/$/, "") } },
  test: {
    maxWorkers: 2,
    reporters: ["default"],
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,cli,components,launcher,lib,prisma,worker}/**/*.test.{ts,tsx}"],
          testTimeout: 30_000,
        },
      },
      {
        extends: true,
        test: {
          ...WITH_DATABASE,
          name: "e2e",
          include: ["e2e/**/*.test.ts"],
          exclude: ["e2e/package", "**/node_modules"],
        },
      },
      {
        extends: true,
        test: {
          ...WITH_DATABASE,
          name: "unusual-host",
          env: { TEST_UNUSUAL_HOST: "true" },
          include: [
            "e2e/{engine,lifecycle,sql}/*.test.ts",
            "e2e/api/{publish,idempotency,statistics,search-and-export}.test.ts",
          ],
          exclude: [
            // These bring a database or a connection of their own.
            "e2e/engine/{database-*,plans,time-zone}.test.ts",
            "e2e/sql/clients.test.ts",
            // These are long, and are about the scheduler and the rules more than about SQL.
            "e2e/engine/capacity.test.ts",
            "e2e/lifecycle/model.test.ts",
          ],
        },
      },
      {
        extends: true,
        test: {
          name: "package",
          include: ["e2e/package/*.test.ts"],
          // Each file installs and builds, which takes every core. So they run alone, after the rest.
          sequence: { groupOrder: 1 },
          maxWorkers: 1,
          testTimeout: 300_000,
          hookTimeout: 1_200_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
