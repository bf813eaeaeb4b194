import { defineConfig } from "@playwright/test";
import { BUILD } from "./generate/paths";
import { launchOptions } from "./tests/browser";

// The limits are there to end a hang. Speed is the benchmark's business.
export default defineConfig({
  testDir: "tests",
  outputDir: `${BUILD}/test-results`,
  workers: 1, // the tests share one page, so that Python starts as seldom as possible
  timeout: 600_000,
  expect: { timeout: Number(process.env.PATIENCE ?? 180) * 1000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions, actionTimeout: 180_000 },
});
