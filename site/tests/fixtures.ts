import { test as base, expect, type Browser, type BrowserContextOptions } from "@playwright/test";
import { Reader } from "./reader";
import { serveSite } from "./servers";

export { expect };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

type Site = Awaited<ReturnType<typeof serveSite>>;
/** By default the browser says that it saves data, so Python is loaded only when it is needed. */
type Options = BrowserContextOptions & { connection?: object };
type NewReader = (options?: Options) => Promise<Reader>;

/** Errors in any page, and requests to any other host. Each test ends by checking for them. */
const faults: string[] = [];

async function openReader(browser: Browser, site: Site, all: Options = {}) {
  const { connection = { saveData: true }, ...options } = all;
  const viewport = { width: 1366, height: 900 };
  const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
  await context.addInitScript(
    (value) => Object.defineProperty(navigator, "connection", { value }),
    connection,
  );
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url())) faults.push(request.url());
  });
  return new Reader(await context.newPage(), site.url);
}

export const test = base.extend<
  { reader: Reader; newReader: NewReader; noFaults: undefined },
  { site: Site; regular: Reader }
>({
  site: [
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  regular: [
    async ({ browser, site }, use) => use(await openReader(browser, site)),
    { scope: "worker" },
  ],
  /** One reader for many tests, whose Python stays alive. Their edits and progress do not. */
  reader: async ({ regular }, use) => {
    await use(Object.assign(regular, { asked: [], agrees: true }));
    await regular.page.evaluate(() => localStorage.clear());
    await regular.store({});
  },
  /** A reader who has never been here. */
  newReader: async ({ browser, site }, use) => {
    const opened: Reader[] = [];
    await use(async (options) => {
      opened.unshift(await openReader(browser, site, options));
      return opened[0];
    });
    for (const { page } of opened) await page.context().close();
  },
  noFaults: [
    async ({ site }, use) => {
      await use(undefined);
      site.broken = undefined;
      expect(faults.splice(0)).toEqual([]);
    },
    { auto: true },
  ],
});
