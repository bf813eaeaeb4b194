/** Check gives the terminal's verdict, word for word, on the answers in tests/exercises/answers. */
import { LANGUAGES } from "../strings";
import type { Verdict } from "../workbench/types";
import { expect, test } from "./fixtures";
import { PYTHON_START, type Reader } from "./reader";
import { builtLesson, LESSONS, python } from "./terminal";

type Answer = { exercise: string; label: string; answer: string; verdict: Verdict };

/** The page shows `this` as code, and each system has its own numbers for errors. */
const plain = (text: string) => text.replaceAll("`", "").replace(/Errno \d+/g, "Errno");

async function expectVerdict(reader: Reader, { exercise, label, verdict }: Answer) {
  const result = reader.exercise(exercise).locator(".verdict, [role=alert]");
  await result.waitFor({ timeout: PYTHON_START });
  const parts = verdict.passed
    ? [reader.t("right"), verdict.note]
    : [reader.t("notYet"), verdict.expected, verdict.happened, verdict.advice];
  const shown = plain((await result.textContent()) ?? "");
  for (const part of parts) {
    const [untilClock] = plain(part).split(/\d{4}-\d\d-\d\d|\d\d:\d\d/); // one exercise quotes the time
    expect.soft(shown, `${exercise}: ${label}`).toContain(untilClock);
  }
}

for (const language of LANGUAGES) {
  // The checks are the same code in both languages, so one lesson is enough in Chinese.
  for (const name of language === "en" ? LESSONS : ["ch02"]) {
    test(`the exercises of ${name} (${language})`, async ({ reader }) => {
      const inTerminal = python("tests.exercises.answers", language, name);
      const { tasks, predictions } = builtLesson(name, language);
      await reader.openLesson(name, language);
      await reader.page.evaluate(() => (Math.random = () => 0)); // the terminal's seed
      const answers: Answer[] = JSON.parse(await inTerminal);
      const inBrowser = [...tasks, ...predictions].map((each) => each.name);
      expect(inBrowser.sort()).toEqual([...new Set(answers.map((each) => each.exercise))]);

      for (const each of answers) {
        const form = reader.exercise(each.exercise);
        const task = tasks.find((task) => task.name === each.exercise);
        if (task) await reader.store({ [`edit:${task.file}`]: each.answer });
        else await form.getByRole("radio", { name: each.answer }).check();
        await form.getByRole("button", { name: reader.t("check"), exact: true }).click();
        await expectVerdict(reader, each);
      }
      await expect(reader.page.locator(".exercise .wb-tag")).toHaveCount(inBrowser.length);
    });
  }
}
