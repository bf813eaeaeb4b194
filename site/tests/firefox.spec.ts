/** The main path, in the Firefox on this machine. Playwright cannot drive that, so Puppeteer does. */
import fs from "node:fs";
import path from "node:path";
import { expect, test as base } from "@playwright/test";
import puppeteer, { type Page } from "puppeteer-core";
import { read } from "../generate/paths";
import { translate, type Key } from "../strings";
import { serveSite } from "./servers";

function findFirefox(): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["firefox-esr", "firefox"];
  const candidates = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.FIREFOX ?? candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error("Firefox is not on PATH. Install it, or set FIREFOX to its path.");
  return found;
}

/** It looks up no name, uses no proxy, and has nothing to say to its makers. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.update.disabledForTesting": true,
  "app.normandy.enabled": false,
  "extensions.update.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "toolkit.telemetry.unified": false,
};

const test = base.extend<{ lesson: Page }>({
  lesson: async ({}, use) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: findFirefox(),
      extraPrefsFirefox: OFFLINE,
      env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      defaultViewport: { width: 1366, height: 900 },
      timeout: 120_000,
    });
    const site = await serveSite();
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(120_000);
    await page.goto(`${site.url}ch03_agent_loop/`);
    await use(page);
    await browser.close();
    site.close();
    expect(errors).toEqual([]);
  },
});

test("Firefox: watch the demo, be the model, edit, and check", async ({ lesson: page }) => {
  const t = (key: Key) => translate("en", key);
  const labelled = (key: Key) => `.workbench [aria-label="${t(key)}"]`;
  const textOf = (selector: string) =>
    page.$$eval(selector, (all) => all.map((each) => each.textContent).join());
  const shows = (selector: string, text: string) =>
    expect.poll(() => textOf(selector)).toContain(text);
  // Puppeteer scrolls to a button only once, and the lesson may still be settling.
  const press = (selector: string, text: string) =>
    expect(() =>
      page.locator(`${selector} button::-p-text("${text}")`).setTimeout(10_000).click(),
    ).toPass({ timeout: 120_000 });
  const reply = async (line: string) => {
    await page.locator(labelled("yourLine")).click();
    await page.keyboard.type(`${line}\n`);
  };

  await page.waitForSelector(".step-bar");
  await press(".lesson-step", t("demoStep"));
  await page.waitForSelector(".workbench-place.is-open");
  await page.focus(labelled("position"));
  await page.keyboard.press("End");
  await shows(".terminal", "One pancake costs 8.");

  await press(".lesson-step", t("playStep"));
  await reply("read_file config.yaml");
  await shows(labelled("messages"), "price: 8");
  await reply("It costs eight.");
  await shows(".terminal", "It costs eight.");

  const exercise = 'form[aria-label="ch03.3"]';
  await press(exercise, "my_ch03_3.py");
  await press(exercise, t("check"));
  await shows(exercise, t("notYet"));
  const solution = read("ch03_agent_loop/main.py");
  await page.evaluate((text) => navigator.clipboard.writeText(text), solution);
  await page.focus(".workbench .cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await press(exercise, t("check"));
  await shows(exercise, t("right"));

  await page.reload();
  await shows(exercise, t("solved"));
});
