/** The reader's edits and progress, and when Python is fetched. None of it needs Python to run. */
import fs from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, PHONE, test } from "./fixtures";
import { Reader } from "./reader";
import { builtLesson } from "./terminal";

async function downloaded(reader: Reader, name: string) {
  const arriving = reader.page.waitForEvent("download");
  await reader.page.getByRole("button", { name, exact: true }).click();
  const download = await arriving;
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

async function allWork(reader: Reader): Promise<Record<string, string>> {
  const files = unzipSync((await downloaded(reader, reader.t("downloadAll"))).bytes);
  return Object.fromEntries(Object.entries(files).map(([name, data]) => [name, strFromU8(data)]));
}

async function reload(reader: Reader): Promise<void> {
  await reader.page.reload();
  await reader.bench.locator(".step-bar").waitFor();
}

async function predict(reader: Reader, lesson: string): Promise<void> {
  const [{ name, verdicts }] = builtLesson(lesson).predictions;
  const letter = Object.keys(verdicts).find((each) => verdicts[each].passed);
  await reader.exercise(name).getByRole("radio", { name: letter }).check();
  await reader.exercise(name).getByRole("button").click();
}

test("an edit and the undo of its reset both survive a reload", async ({ newReader }) => {
  const reader = await newReader();
  await reader.openLesson("ch02");
  await reader.setCode("print('煎饼')\n");
  await reload(reader);
  await expect(reader.pane("code")).toContainText(reader.t("saved"));
  const { name, bytes } = await downloaded(reader, reader.t("download"));
  expect([name, bytes.toString()]).toEqual(["my_ch02.py", "print('煎饼')\n"]);

  await reader.button("resetCode").click();
  await reload(reader);
  await expect(reader.editor).not.toContainText("print('煎饼')");
  await reader.button("undoReset").click();
  await expect(reader.editor).toHaveText("print('煎饼')");
  await reader.editor.press("Escape");
  await reader.page.keyboard.press("Tab");
  await expect(reader.editor).not.toBeFocused();
});

test("a second tab shows an edit, and so cannot write over it", async ({ newReader }) => {
  const first = await newReader();
  const second = new Reader(await first.page.context().newPage(), first.site);
  for (const tab of [first, second]) await tab.openLesson("ch01");
  await first.setCode("one = 1");
  await expect(second.editor).toHaveText("one = 1");
  await second.editor.press("ControlOrMeta+End");
  await second.page.keyboard.type("0");
  await expect(first.editor).toHaveText("one = 10");
});

test("each exercise has its own edit, and progress is shown", async ({ newReader }) => {
  const reader = await newReader();
  await reader.openLesson("ch03");
  for (const name of ["ch03.2", "ch03.3"]) {
    await reader.exercise(name).getByRole("button", { name: "Edit" }).click();
    await expect(reader.editor).toContainText("def answer(");
    await reader.setCode(`# ${name}`);
  }
  await reader.button("backToLesson").click();
  await predict(reader, "ch03");
  await reload(reader);
  await expect(reader.page.locator(".course-progress")).toContainText("1 of 15 exercises solved");
  expect(await allWork(reader)).toEqual({
    "my_ch03_2.py": "# ch03.2",
    "my_ch03_3.py": "# ch03.3",
    "solved.txt": "ch03.1\n",
  });

  await reader.visit("");
  await expect(reader.page.getByRole("link", { name: "Continue with ch03" })).toBeVisible();
  await reader.store({ "solved:ch03.2": "1", "solved:ch03.3": "1" });
  await reader.page.getByRole("link", { name: "Continue with ch04" }).click();
  await expect(reader.page.locator("h1")).toContainText("ch04");
});

test("all that version 1 stores opens, and minimal.py becomes main.py", async ({ newReader }) => {
  const reader = await newReader();
  await reader.openLesson("ch03");
  await reader.store({
    "edit:ch03_agent_loop/minimal.py": "old = '煎饼'",
    "edit:ch04_tools/minimal.py": "older",
    "edit:ch04_tools/main.py": "newer",
    "edit:extras/support/main.py": "extra",
    "undo:my_ch03_2.py": "put aside",
    "solved:ch00.2": "1",
    lesson: "ch00",
  });
  await reload(reader);
  await expect(reader.editor).toHaveText("old = '煎饼'");
  await reload(reader);
  expect(await allWork(reader)).toEqual({
    "ch03_agent_loop/main.py": "old = '煎饼'",
    "ch04_tools/minimal.py": "older",
    "ch04_tools/main.py": "newer",
    "extras/support/main.py": "extra",
    "before-reset/my_ch03_2.py": "put aside",
    "solved.txt": "ch00.2\n",
  });
});

test("refused storage is said once, and the work goes on", async ({ newReader }) => {
  const reader = await newReader();
  await reader.page.addInitScript(() => {
    Storage.prototype.setItem = (key) => {
      if (key.startsWith("agent-by-hand")) throw new DOMException("", "QuotaExceededError");
    };
  });
  const notice = reader.page.getByText(reader.t("notKept"));
  await reader.openLesson("ch03");
  await predict(reader, "ch03");
  await expect(notice).toBeInViewport();
  await reader.page.getByRole("button", { name: reader.t("gotIt"), exact: true }).click();
  await reader.openLesson("ch02");
  await reader.setCode("mine");
  await expect(reader.pane("code")).toContainText(reader.t("edited"));
  await expect(notice).toHaveCount(0);
  const work = { "ch02_single_tool/main.py": "mine", "solved.txt": "ch03.1\n" };
  expect(await allWork(reader)).toEqual(work);
});

for (const [connection, device, isFetched] of [
  [{ effectiveType: "4g" }, {}, true],
  [{ type: "wifi" }, PHONE, true],
  [{ type: "wifi", saveData: true }, {}, false],
  [{ type: "cellular" }, {}, false],
  [{}, PHONE, false],
] as const) {
  const title = `${device === PHONE ? "a phone" : "a laptop"} on ${JSON.stringify(connection)}`;
  test(`${title} ${isFetched ? "preloads" : "does not preload"}`, async ({ newReader, site }) => {
    site.broken = /\/python\//;
    const reader = await newReader({ ...device, connection });
    // A worker is made during the event that asks for it, so there is nothing to wait for.
    await reader.page.addInitScript(() => {
      const construct = (usual: typeof Worker, [url, options]: [URL, WorkerOptions]) => {
        sessionStorage.hasWorker = "yes";
        return new usual(url, options);
      };
      window.Worker = new Proxy(Worker, { construct });
    });
    const hasWorker = () => reader.page.evaluate(() => "hasWorker" in sessionStorage);
    await reader.openLesson("ch03");
    expect(await hasWorker()).toBe(false);
    await reader.page.keyboard.press("PageDown");
    expect(await hasWorker()).toBe(isFetched);
  });
}

test("the demo is stepped through by keyboard, with no Python", async ({ newReader, site }) => {
  site.asked.length = 0;
  const reader = await newReader();
  await reader.openLesson("ch03");
  for (let step = 0; step < 5; step++) await reader.button("stepForward").press("Enter");
  await expect(reader.bench.locator(".reached")).toContainText("client.chat.completions.create");
  await expect(reader.bench.locator(".reached")).toBeInViewport();
  await reader.field("rawJson").press("Space");
  await expect(reader.pane("messages")).toContainText('"tool_call_id": "call_1"');
  await reader.field("position").press("ArrowLeft");
  await reader.button("stepBack").press("Enter");
  await expect(reader.bench.locator(".reached")).toContainText("def read_file");
  expect(site.asked.filter((url) => url.includes("/python/"))).toEqual([]);
});

test("the workbench opens beside the lesson, and Esc puts it back", async ({ newReader }) => {
  const reader = await newReader();
  const summary = reader.page.getByRole("heading", { name: "Summary" });
  await reader.openLesson("ch04");
  await summary.evaluate((heading) => scrollBy(0, heading.getBoundingClientRect().top - 200));
  await reader.page.getByRole("button", { name: "Workbench", exact: true }).click();
  await expect(reader.bench).toBeInViewport({ ratio: 0.99 });
  await expect(summary).toBeInViewport();
  await reader.page.keyboard.press("Escape");
  await expect(summary).toBeInViewport();
  await expect(reader.bench).not.toBeInViewport();
});

test("a recording that did not arrive can be fetched again", async ({ newReader, site }) => {
  const reader = await newReader();
  site.broken = /ch01\.json/;
  await reader.visit("ch01_chat/");
  await expect(reader.bench).toContainText(reader.t("lessonFailed"));
  site.broken = undefined;
  await reader.button("tryAgain").click();
  await expect(reader.output).toContainText("ch01_chat/main.py");
  await expect(reader.page.locator(".exercise")).toHaveCount(3);
});
