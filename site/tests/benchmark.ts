/** Sizes and speeds of the built site: npm run benchmark. Loopback, so downloads take no time. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "./browser";
import { Reader } from "./reader";
import { builtBase, DIST, serveSite } from "./servers";
import { builtLesson, python } from "./terminal";

const READING = 20; // seconds

const site = await serveSite();
const browser = await chromium.launch(launchOptions);

/** Prints the size of what has been fetched since the last time. */
function reportBytes(what: string): void {
  const urls = new Set(site.asked.splice(0).map((url) => url.replace(/\/$/, "/index.html")));
  const files = [...urls].map((url) => path.join(DIST, url.slice(builtBase().length)));
  const contents = files.map((file) => fs.readFileSync(file));
  const megabytes = (all: Buffer[]) =>
    (all.reduce((sum, one) => sum + one.length, 0) / 1e6).toFixed(2);
  const compressed = contents.map((content) => gzipSync(content));
  console.log(`${what}: ${megabytes(contents)} MB, ${megabytes(compressed)} MB with gzip`);
}

/** The time of a first Check, of the solution to the lesson's first exercise with code. */
async function measure(lesson: string, reading: number): Promise<void> {
  const [{ name, file }] = builtLesson(lesson, "zh").tasks;
  const answers: Record<string, string>[] = JSON.parse(
    await python("tests.exercises.answers", "zh", lesson),
  );
  const solution = answers.find((each) => each.exercise === name && each.label === "the solution");
  const reader = new Reader(await browser.newPage(), site.url);
  reader.page.setDefaultTimeout(300_000);
  await reader.openLesson(lesson, "zh");
  await reader.page.waitForLoadState("networkidle");
  if (reading) reportBytes(`${lesson}, the Chinese lesson before Python`);

  await reader.store({ [`edit:${file}`]: solution?.answer ?? "" });
  await reader.page.keyboard.press("PageDown");
  await reader.page.waitForTimeout(reading * 1000);
  const start = performance.now();
  await reader
    .exercise(name)
    .getByRole("button", { name: reader.t("check") })
    .click();
  await reader.exercise(name).getByText(reader.t("right")).waitFor();
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${name}, the first Check after ${reading} s of reading: ${seconds} s`);
  if (reading) reportBytes(`${lesson}, Python`);
  site.asked.length = 0;
  await reader.page.close();
}

console.log(
  `Chromium ${browser.version()}, ${os.availableParallelism()} cores, load ${os.loadavg()[0]}`,
);
for (const lesson of ["ch00", "ch04"]) await measure(lesson, READING);
await measure("ch00", 0);
await browser.close();
site.close();
