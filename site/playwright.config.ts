import { defineConfig } from "@playwright/test";
import { BUILD } from "./generate/paths";
import { launchOptions } from "./tests/browser";

// The limits are there to end a hang. Speed is the benchmark's business.
const PATIENCE = Number(process.env.PATIENCE ?? 90) * 1000;

export default defineConfig({
  testDir: "tests",
  outputDir: `${BUILD}/test-results`,
  workers: 2, // in each, the tests share one page, so that Python starts as seldom as possible
  timeout: 600_000,
  expect: { timeout: PATIENCE },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions, actionTimeout: PATIENCE },
});
