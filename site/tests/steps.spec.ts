/** The lessons' buttons. Each "Break it" is done with the lesson's own words. */
import { LANGUAGES } from "../strings";
import { expect, test } from "./fixtures";
import type { Reader } from "./reader";
import { builtLesson, CHAPTERS } from "./terminal";

const KEEP_REPLY = "messages.append(message.model_dump(exclude_none=True))";

async function breakIt(reader: Reader, name: string, from: string, to: string): Promise<void> {
  const { source } = builtLesson(name, reader.language);
  expect(source).toContain(from);
  await reader.follow(/agent_tutor copy/);
  await expect(reader.field("yourProgram")).toHaveValue(`my_${name}_broken.py`);
  await reader.setCode(source.replace(from, to));
  await reader.follow(/agent_tutor play.*_broken/);
  await reader.settled();
}

for (const language of LANGUAGES) {
  test(`only a command about a trace has no button (${language})`, async ({ reader }) => {
    for (const name of CHAPTERS) {
      await reader.openLesson(name, language);
      const bare = reader.page.locator(".language-sh:not(.lesson-step *)");
      await expect(bare.filter({ hasNotText: ".jsonl" })).toHaveCount(0);
      await expect(reader.page.getByText(reader.t("onlyInTerminal"))).toHaveCount(0);
      await expect(reader.page.locator(".lesson-step pre:visible")).toHaveCount(0);
      await expect(reader.page.locator(".exercise")).toHaveCount(3);
    }
  });

  test(`ch00: talk about a tool is taken for a call (${language})`, async ({ reader }) => {
    await reader.openLesson("ch00", language);
    await reader.follow(/agent_tutor play/);
    await reader.settled();
    await expect(reader.dock.getByRole("textbox").first()).toBeFocused();
    await reader.type("I do not need get_weather(Beijing).");
    await expect(reader.dock).toContainText(language === "en" ? "Type the result:" : "请输入结果");
    await reader.type("sunny");
    await expect(reader.bench.locator(".card.new").last()).toContainText("sunny");
    await reader.type("Go out.");
    await expect(reader.output.locator(".stdout")).toHaveText("Go out.");
  });

  test(`ch01: the reply is missing from the next request (${language})`, async ({ reader }) => {
    await reader.openLesson("ch01", language);
    await breakIt(reader, "ch01", KEEP_REPLY, "");
    for (const line of ["A name for my cat?", "Tom", "Which name?"]) await reader.type(line);
    await expect(reader.bench.locator(".card .role")).toHaveText(["system", "user", "user"]);
    for (const line of ["Max", "exit"]) await reader.type(line);
    await expect(reader.dock).toContainText(reader.t("stepEnd"));
  });

  test(`ch02: a result without its call is refused (${language})`, async ({ reader }) => {
    await reader.openLesson("ch02", language);
    await breakIt(reader, "ch02", KEEP_REPLY, "");
    await reader.type("read_file README.md");
    await expect(reader.bench.locator(".card.is-error")).toContainText(/HTTP 400.*call_1/);
  });

  test(`ch03: the model gets only "Done." (${language})`, async ({ reader }) => {
    await reader.openLesson("ch03", language);
    await breakIt(reader, "ch03", '"content": result', '"content": "Done."');
    await reader.type("read_file MENU.md");
    await expect(reader.lastResult).toContainText("Done.");
    await expect(reader.output).toContainText("config.yml");
    await reader.type("No idea.");

    await reader.choose("script"); // which does not fit, and says so without an HTTP error
    await reader.run();
    await expect(reader.dock).toContainText(reader.t("scriptProblemsHelp"));
    await expect(reader.bench.locator(".side, .terminal").getByText("400")).toHaveCount(0);
  });

  test(`ch04: both places change (${language})`, async ({ reader }) => {
    await reader.openLesson("ch04", language);
    await breakIt(reader, "ch04", "text.find(old_text) != text.rfind(old_text)", "False");
    await reader.type("edit_file src/App.vue Hello Welcome");
    await expect(reader.dock).toContainText("'Welcome'");
    await reader.page.keyboard.press("y");
    await reader.type("read_file src/App.vue");
    await expect(reader.lastResult).toContainText(/Welcome.*Welcome/s);
    await reader.type("Done.");
  });
}

const READ = "read_file MENU.md";
const REFUSED = /HTTP 400/;

for (const [name, from, to, lines, seen] of [
  ["anthropic", '"user", "content": results', '"tool", "content": results', [READ], REFUSED],
  ["compaction", "= compact(client, messages, question)", "= messages[-3:]", [READ, READ], REFUSED],
  [
    "responses",
    "        for item in response.output",
    "        for item in response.output[-1:]",
    ["Hi", '{"content": "Hello", "reasoning_content": "Be polite."}', "And?"],
    REFUSED,
  ],
  ["streaming", 'whole.get(name, "") + value', "value", [READ, "Sorry."], /JSONDecodeError/],
  ["tool_design", "if args.second:", "if True:", ["find_orders chen", "Sorry."], /Error.*Chen/],
] as const) {
  test(`${name}: its "Break it" can be done`, async ({ reader }) => {
    await reader.openLesson(name);
    await breakIt(reader, name, from, to);
    for (const line of lines) await reader.type(line);
    await expect(reader.pane("messages")).toContainText(seen);
  });
}

test("the demo's button plays it, and a provider's button waits for Run", async ({ newReader }) => {
  const reader = await newReader();
  await reader.openLesson("ch03", "zh");
  await reader.follow(/agent_tutor run/);
  await expect(reader.field("providerKey")).toBeInViewport();
  await expect(reader.field("arguments")).toHaveValue(/^-q ".*煎饼/);
  await expect(reader.bench).toContainText(reader.t("stepNone"));
  await reader.follow(/agent_tutor demo/);
  await expect(reader.output).toContainText("[result] price: 8");
  await reader.button("find").click();
  await reader.page.keyboard.type("SYSTEM_PROMPT =\n");
  await expect(reader.editor.getByText("请去读文件")).toBeInViewport();
});

test("no step or switch loses a run or a changed file without asking", async ({ reader }) => {
  await reader.beModel("ch04");
  await reader.call("write_file", { path: "mine.txt", content: "kept" });
  await reader.decide("allow");
  await reader.settled();
  Object.assign(reader, { asked: [], agrees: false });

  await reader.choose("script");
  await reader.button("run").click();
  await reader.openLesson("ch02");
  await reader.openLesson("ch04");
  await reader.choose("reader");
  expect(reader.asked).toEqual([]);
  await reader.follow(/agent_tutor play/);
  await reader.exercise("ch04.2").getByRole("button", { name: "Check" }).click();
  expect(reader.asked.splice(0)).toEqual(Array(2).fill(reader.t("askToStop")));

  await reader.say("Still here.");
  await expect(reader.dock).toContainText(reader.t("stepEnd"));
  await reader.follow(/agent_tutor play/);
  await reader.button("resetFiles").click();
  expect(reader.asked).toEqual([reader.t("askToStartFresh"), reader.t("askToResetFiles")]);
  await expect(reader.pane("files")).toContainText("mine.txt");
});

test("several lines that a keyboard inserts at once change no other line", async ({ reader }) => {
  const { page } = reader;
  const saved = () => page.evaluate(() => localStorage["agent-by-hand:v1:edit:my_ch03_2.py"]);
  await reader.openLesson("ch03");
  await reader.exercise("ch03.2").getByRole("button").first().click();
  for (const old of ["for _ in range(25):", "result = execute(call)"]) {
    await reader.button("find").click();
    await page.locator(".cm-search [name=search]").fill("");
    await page.keyboard.type(old);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    await page.keyboard.insertText(`${old}\n# one\n# two`);
    await expect.poll(saved).toContain(`${old}\n# one\n# two`);
  }
  expect(await saved()).toContain(".as_posix())\n    names = [");
});
