/** The site around the workbench: finding, reading and copying. None of it needs Python. */
import fs from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { PAGES } from "../generate/catalog";
import { read } from "../generate/paths";
import { pageRoute } from "../generate/routes";
import { LANGUAGES, translate, type Language } from "../strings";
import { expect, PHONE, test } from "./fixtures";
import { builtBase, DIST } from "./servers";

const CH03 = "ch03_agent_loop/";
const HAN = /\p{Script=Han}/u;

function addressesIn(language: Language): string[] {
  const routes = PAGES.map((page) => pageRoute(page, language).slice(1));
  return routes.map((route) => route.replace("index.md", "").replace(".md", ".html"));
}

/** Waits for the page at this address, and for the workbench if it has one. */
async function shown(page: Page, address: string): Promise<void> {
  await page.waitForFunction(() => "__vue_app__" in (document.querySelector("#app") ?? {}));
  const html = fs.readFileSync(path.join(DIST, address.replace(/\/$/, "/index.html")), "utf-8");
  const [, id] = /<h1 id="(.*?)"/.exec(html) ?? [];
  await page.locator(`h1[id="${id}"]`).waitFor();
  if (html.includes("workbench-place")) await page.locator(".workbench .step-bar").waitFor();
}

test("the home page plays the loop, and leads to ch00", async ({ newReader }) => {
  const { page, site } = await newReader({ reducedMotion: "no-preference" });
  await page.goto(site);
  await expect(page.locator(".home-loop")).toContainText("The replies are scripted.");
  await expect(page.locator(".home-loop .card.is-tool").first()).toBeVisible();
  await page.getByRole("link", { name: "Start with ch00" }).click();
  await expect(page.locator("h1")).toContainText("ch00");
});

test("the Chinese headline never breaks inside a word", async ({ newReader }) => {
  const { page, site } = await newReader();
  await page.goto(`${site}zh/`);
  for (const width of [320, 360, 768, 920, 1024, 1280, 1920]) {
    await page.setViewportSize({ width, height: 800 });
    const rows = await page.locator("h1").evaluate(({ firstChild: text }) => {
      const range = new Range();
      range.selectNodeContents(text as Node);
      range.setStart(text as Node, "Agent ".length);
      return new Set([...range.getClientRects()].map(({ top }) => top)).size;
    });
    expect(rows, `at ${width} px`).toBe(1);
  }
});

test("the home page and the set-up page offer the code", async ({ newReader }) => {
  const { page, site, t } = await newReader();
  for (const address of ["", "start.html"]) {
    await page.goto(site + address);
    await page.waitForFunction(() => "__vue_app__" in (document.querySelector("#app") ?? {}));
    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: t("downloadZip") }).click();
    expect(await (await download).failure()).toBeNull();
    expect((await download).suggestedFilename()).toBe("agent-by-hand.zip");
  }
});

test("the menu and Next follow the course's order, in both languages", async ({ newReader }) => {
  const { page, site } = await newReader();
  const menus: string[][] = [];
  for (const prefix of ["", "zh/"]) {
    await page.goto(`${site}${prefix}ch04_tools/`);
    await expect(page.locator(".pager-link.next")).toHaveAttribute("href", /docs\/recap\.html$/);
    const links = page.locator(".VPSidebarItem a");
    const addresses = await links.evaluateAll((all) => all.map((a) => a.getAttribute("href")));
    menus.push(addresses.map((address) => String(address).replace(builtBase() + prefix, "")));
  }
  expect(menus[1]).toEqual(menus[0]);
  expect(menus[0].filter((address) => /^(ch|extras)/.test(address))).toHaveLength(
    PAGES.filter(({ lesson }) => lesson).length,
  );
});

test("an extra says what to read first", async ({ newReader }) => {
  const { page, site } = await newReader();
  await page.goto(`${site}extras/mcp/`);
  await expect(page.locator(".vp-doc h1 + p")).toHaveText(/^Read ch0\d first$/);
  await page.goto(`${site}zh/extras/mcp/`);
  await expect(page.locator(".vp-doc h1 + p")).toHaveText(/^请先读 ch0\d$/);
});

test("the Chinese site's menus, tooltips and labels are Chinese", async ({ newReader }) => {
  const reader = await newReader();
  await reader.openLesson("ch03", "zh");
  await reader.page.getByRole("button", { name: "搜索" }).click();
  await reader.page.locator("#localsearch-input").waitFor();
  const labels = await reader.page.evaluate(() => [
    ...["title", "aria-label", "alt"].flatMap((name) =>
      [...document.querySelectorAll(`[${name}]`)].map((each) => each.getAttribute(name)),
    ),
    ...[
      ...document.querySelectorAll(".visually-hidden, .VPSidebarItem .text, .VPNavBarMenu a"),
    ].map((each) => each.textContent),
  ]);
  const isName = /^(MCP|Responses|Anthropic|Esc|[\w/.]*[\d/.][\w/.]*|)$/;
  expect(labels.length).toBeGreaterThan(50);
  expect(labels.filter((label) => !HAN.test(`${label}`) && !isName.test(`${label}`))).toEqual([]);
});

test("search finds words inside Chinese sentences", async ({ newReader }) => {
  const { page, site } = await newReader();
  await page.goto(`${site}zh/`);
  await page.locator(".home-loop .card").first().waitFor();
  await page.getByRole("button", { name: "搜索" }).click();
  for (const words of ["提示词注入", "对话历史", "tool_call_id"]) {
    await page.locator("#localsearch-input").fill("长颈鹿");
    await expect(page.locator(".no-results")).toBeVisible();
    await page.locator("#localsearch-input").fill(words);
    await expect(page.locator("a.result").first()).toHaveAttribute("href", /\/zh\//);
  }
});

test("a diagram fits the theme, is described, and grows on a tap", async ({ newReader }) => {
  for (const colorScheme of ["light", "dark"] as const) {
    const reader = await newReader({ ...PHONE, colorScheme });
    await reader.openLesson("ch03", "zh");
    const diagram = reader.page.locator('img[src*="/diagrams/"]:visible').first();
    await diagram.scrollIntoViewIfNeeded();
    await expect(diagram).toHaveAttribute("src", new RegExp(`${colorScheme}.svg$`));
    await expect(diagram).toHaveAttribute("alt", /程序发给模型：/);
    await expect(diagram).toHaveAttribute("height", /^\d+$/);
    await expect(diagram).not.toHaveJSProperty("naturalWidth", 0);
    await diagram.tap();
    const scale = await diagram.evaluate((img: HTMLImageElement) => img.width / img.naturalWidth);
    expect(scale).toBeCloseTo(1);
    expect(await reader.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

test("a chapter's code stands beside the one before, in the page's language", async ({
  newReader,
}) => {
  const { page, site } = await newReader();
  await page.goto(`${site}zh/${CH03}code.html`);
  await expect(page.locator(".cm-merge-b .cm-changedLine").first()).toContainText(HAN);
  await expect(page.locator(".cm-merge-a")).toContainText('"""ch02');
  await expect(page.locator("pre .line", { hasText: "range(25)" })).toContainText(HAN);
});

test("a source file is copied whole, and its page leads back", async ({ newReader }) => {
  const { page, site, t } = await newReader({ permissions: ["clipboard-read", "clipboard-write"] });
  const copied = async () => (await page.evaluate(() => navigator.clipboard.readText())).trim();
  await page.goto(`${site}source/${CH03}main-py.html`);
  await shown(page, `source/${CH03}main-py.html`);
  await page.locator("pre code").selectText();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await copied()).toBe(read(`${CH03}main.py`).trim());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByTitle(t("copy"), { exact: true }).click();
  await expect.poll(copied).toBe(read(`${CH03}main.py`).trim());
  await page.locator(".vp-doc").getByRole("link", { name: "← ch03" }).click();
  await expect(page).toHaveURL(site + CH03);
  await page.goto(`${site}zh/source/${CH03}main-py.html`);
  await expect(page.locator("pre .line", { hasText: "range(25)" })).toContainText(HAN);
});

test("the place survives a link, a reload, the other language and Back", async ({ newReader }) => {
  const { page, site } = await newReader();
  const heading = page.locator(".vp-doc h2").last();
  const top = async () => Math.round((await heading.boundingBox())?.y ?? NaN);
  const staysAt = async (address: string, y: number) => {
    await shown(page, address);
    await page.locator("form.exercise").first().waitFor();
    await expect.poll(async () => Math.abs((await top()) - y)).toBeLessThan(15);
  };
  await page.setViewportSize({ width: 1366, height: 500 });
  await page.goto(`${site}${CH03}#summary`);
  await staysAt(CH03, 134);

  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -30);
  await page.waitForFunction(() => history.state.place?.[1] > 0.5);
  await page.reload();
  await staysAt(CH03, 164);

  await page.getByRole("button", { name: translate("en", "changeLanguage") }).hover();
  await page.locator(".VPNavBarTranslations").getByRole("link", { name: "简体中文" }).click();
  await staysAt(`zh/${CH03}`, 164);
  await expect(page).toHaveURL(`${site}zh/${CH03}`);

  await page.locator(".VPSidebarItem a", { hasText: "ch01" }).click();
  await shown(page, "zh/ch01_chat/");
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await page.goBack();
  await staysAt(`zh/${CH03}`, 164);
});

test("a lost connection is not called a missing page", async ({ newReader }) => {
  const reader = await newReader();
  const { page, t } = reader;
  await reader.visit("docs/recap.html");
  await page.context().setOffline(true);
  await page.locator(".pager-link.prev").click();
  await expect(page.locator("h1")).toHaveText(t("notLoaded"));
  await page.getByRole("button", { name: t("tryAgain") }).click();
  await expect(page.locator("h1")).toHaveText(t("notLoaded"));
  await page.context().setOffline(false);
  await page.getByRole("button", { name: t("tryAgain") }).click();
  await expect(page.locator("h1")).toContainText("ch04");
  await reader.visit("nothing.html");
  await expect(page.locator("h1")).toHaveText(t("notFound"));
});

for (const language of LANGUAGES) {
  test(`no code or table is cut off (${language})`, async ({ newReader }) => {
    const reader = await newReader();
    const cutOff: string[] = [];
    for (const address of addressesIn(language)) {
      await reader.visit(address);
      await shown(reader.page, address);
      for (const width of [1280, 360]) {
        await reader.page.setViewportSize({ width, height: 800 });
        const found = await reader.page
          .locator("html, .vp-doc :is(pre, table)")
          .evaluateAll((all) =>
            all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName),
          );
        cutOff.push(...found.map((tag) => `${address} at ${width} px: ${tag}`));
      }
    }
    expect(cutOff).toEqual([]);
  });
}

test("the largest lesson is under 1.2 MB before Python, with no gzip", async ({
  newReader,
  site,
}) => {
  const size = (file: string) => fs.statSync(path.join(DIST, file)).size;
  // The text and the recording are all that differs between lessons.
  const lessons = LANGUAGES.flatMap((language) =>
    PAGES.filter(({ lesson }) => lesson).map((page) => {
      const address = pageRoute(page, language).slice(1).replace("index.md", "");
      const own =
        size(`${address}index.html`) + size(`lessons/${language}/${page.lesson?.name}.json`);
      return { address, own };
    }),
  );
  const [{ address }] = lessons.toSorted((a, b) => b.own - a.own);
  const { page } = await newReader();
  site.asked.length = 0;
  await page.goto(site.url + address);
  await shown(page, address);
  await page.waitForLoadState("networkidle");
  const files = site.asked.map((url) =>
    url.slice(builtBase().length).replace(/\/$/, "/index.html"),
  );
  const total = [...new Set(files)].reduce((sum, file) => sum + size(file), 0);
  console.log(`${address}: ${total} bytes before Python`);
  expect(total).toBeLessThan(1_200_000);
});
