import { defineConfig } from "@playwright/test";
import { findChromium } from "@/checks/chromium";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/global-setup.ts",
  // Each runs a browser, a web process and a worker.
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Generous, because tests wait on conditions.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: await findChromium("ask") },
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    timezoneId: "America/Caracas",
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
  },
});
