/** The hardest case in one visit: a phone, a browser without JSPI, and a download that fails. */
import { expect, PHONE, test } from "./fixtures";
import { serveProvider } from "./servers";
import { builtLesson } from "./terminal";
import { fixTheBill, READ_AND_ANSWER } from "./stories";

test("a phone without JSPI, on a bad line", async ({ newReader, site }) => {
  const reader = await newReader(PHONE);
  await reader.page.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
  await reader.openLesson("ch04", "zh");

  await test.step("a failed download is tried again, and only that file", async () => {
    site.broken = /\.wasm$/;
    await reader.choose("reader");
    await expect(reader.dock).toContainText(reader.t("loadFailed"));
    expect(site.asked.findLast((url) => /(openai|anthropic)\.zip/.test(url))).toContain("openai");
    site.broken = undefined;
    site.asked.length = 0;
    await reader.button("tryAgain").click();
    await expect(reader.dock.getByRole("progressbar")).toBeVisible();
    await reader.settled();
    expect(site.asked.filter((url) => /\.(zip|wasm)$/.test(url))).toHaveLength(1);
  });

  await test.step("the reader is the model", () => fixTheBill(reader));

  await test.step("Enter makes a new line, and the buttons stay in view", async () => {
    await reader.button("enlarge").click();
    await reader.run();
    await reader.dock.getByRole("combobox").selectOption("edit_file");
    await reader.dock.getByRole("textbox", { name: "path" }).fill("new.txt");
    await expect(reader.button("send")).toBeInViewport({ ratio: 1 });
    await reader.dock.getByRole("combobox").selectOption("write_file");
    await reader.dock.getByRole("textbox", { name: "path" }).fill("new.txt");
    await reader.dock.getByRole("textbox", { name: "content" }).pressSequentially("一\n二");
    await reader.send();
    await expect(reader.dock).toContainText("'一\\n二'");
    await reader.decide("allow");
    await reader.say("好了");
    await reader.button("backToLesson").click();
  });

  await test.step("an exercise is edited and checked", async () => {
    await reader.exercise("ch04.2").getByRole("button", { name: "编辑" }).click();
    await reader.setCode("x = 1");
    await reader.page.keyboard.type("\ny = = 2");
    await expect(reader.editor.locator(".cm-line")).toHaveCount(2);
    await reader.button("check").click();
    await expect(reader.dock.locator(".happened")).toContainText("SyntaxError");
    await expect(reader.dock.locator(".happened")).toBeInViewport({ ratio: 1 });
    await expect(reader.editor.getByText("x = 1")).toBeInViewport({ ratio: 1 });
    for (const pane of ["output", "files", "messages", "code"] as const) {
      await reader.choose(pane);
      await expect(reader.pane(pane)).toBeVisible();
      const width = await reader.page.evaluate(() => document.documentElement.scrollWidth);
      expect(width).toBe(PHONE.viewport.width);
    }
  });

  await test.step("each request goes to the provider once", async () => {
    const provider = await serveProvider(READ_AND_ANSWER);
    await reader.openLesson("ch03", "zh");
    await reader.useProvider(provider.url, "sk-test");
    await reader.run();
    await expect(reader.output.locator(".stdout")).toHaveText("八块钱。");
    expect(provider.posts).toHaveLength(2);
    provider.close();
  });

  await test.step("the program really is run again after each answer", async () => {
    const code = "import os\nos.passes = getattr(os, 'passes', 0) + 1\ninput()\nprint(os.passes)";
    await reader.store({ [`edit:${builtLesson("ch03").file}`]: code });
    await reader.choose("reader");
    await reader.send();
    await expect(reader.output.locator(".stdout")).toHaveText("2");
  });
});
