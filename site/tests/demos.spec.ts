/**
 * Every scene of every demo, beside `agent_tutor demo` in a terminal. The recording and a run in
 * the browser print the same, and each step says what the terminal's trace shows was sent.
 */
import fs from "node:fs";
import { isDeepStrictEqual as same } from "node:util";
import type { Key, Values } from "../strings";
import type { RunEvent } from "../workbench/types";
import { expect, test } from "./fixtures";
import type { Reader } from "./reader";
import { builtLesson, comparable, LESSONS, python, scenesIn } from "./terminal";

const NEED_A_MACHINE = ["mcp"];

type Message = { role?: string; type?: string; content?: unknown };
type Exchange = { request: { messages?: Message[]; input?: Message[] }; response: object };
type Shown = Awaited<ReturnType<typeof everyStep>>[number];

/** It moves the slider inside the page, because a demo has up to a hundred steps. */
function everyStep(reader: Reader) {
  return reader.bench.evaluate(async (bench) => {
    const slider = bench.querySelector("input[type=range]") as HTMLInputElement;
    const steps = [];
    for (let step = 0; step <= Number(slider.max); step++) {
      Object.assign(slider, { value: step }).dispatchEvent(new Event("input"));
      await Promise.resolve();
      const cards = [...bench.querySelectorAll(".card.new, .card.old")].map((card) => ({
        role: card.querySelector(".role")?.textContent,
        isNew: card.matches(".new"),
        text: card.textContent ?? "",
      }));
      steps.push({ caption: bench.querySelector(".sentence")?.textContent, cards });
    }
    return steps;
  });
}

const listOf = ({ request }: Exchange) => request.messages ?? request.input ?? [];
const holds = (list: Message[], message: Message) => list.some((each) => same(each, message));

/** In all three APIs, only a call has a "name" in a reply. Responses also repeats the tools. */
function callsIn({ response }: Exchange): string[] {
  const reply = JSON.stringify({ ...response, tools: [] });
  return [...reply.matchAll(/"name":"(\w+)"/g)].map(([, name]) => name);
}

/** Every caption that would be true of the last of these requests. */
function truthsAbout(sent: Exchange[]): [Key, Values][] {
  const lists = sent.map(listOf);
  const [now, number] = [lists[lists.length - 1], lists.length];
  if (number === 1) return [["stepFirstRequest", {}]];
  const truths: [Key, Values][] = [];
  for (const [index, list] of lists.slice(0, -1).entries()) {
    if (!list.some((message) => message.role !== "system" && holds(now, message))) continue;
    const gone = list.filter((message) => !holds(now, message)).length;
    const fresh = now.length - list.length;
    const values = { number, earlier: index + 1, count: now.length, fresh, gone };
    const isKept = same(list, now.slice(0, list.length));
    truths.push([isKept ? "stepRequest" : gone ? "stepShrank" : "stepChanged", values]);
  }
  if (truths.length) return truths;
  const tools = callsIn(sent[number - 2]);
  const fromTools = tools.map((tool): [Key, Values] => ["stepToolList", { number, tool }]);
  return [["stepNewList", { number }], ...fromTools];
}

function checkStep(reader: Reader, { caption, cards }: Shown, event: RunEvent, sent: Exchange[]) {
  const list = sent.length ? listOf(sent[sent.length - 1]) : [];
  expect(cards.map(({ role }) => role)).toEqual(list.map(({ role, type }) => role ?? type));
  const lacking = list.filter(
    ({ content }, index) =>
      typeof content === "string" && !cards[index].text.includes(content.slice(0, 30).trim()),
  );
  expect(lacking).toEqual([]);

  if (event.kind === "request") {
    const truths = truthsAbout(sent);
    const captions = truths.map((truth) => reader.t(...truth));
    expect(captions).toContain(caption);
    const [key, { earlier = 0 }] = truths[captions.indexOf(caption ?? "")];
    const before = earlier ? listOf(sent[Number(earlier) - 1]) : [];
    const areNew = list.map((each, index) =>
      key === "stepRequest" ? index >= before.length : !holds(before, each),
    );
    expect(cards.map(({ isNew }) => isNew)).toEqual(areNew);
  } else if (event.kind === "reply") {
    const tools = callsIn(sent[sent.length - 1]).join(", ");
    const key = event.status >= 400 ? "stepRefused" : tools ? "stepCall" : "stepText";
    expect(caption).toBe(reader.t(key, { tools, status: event.status }));
  } else if (event.kind === "tool") {
    expect(sent.flatMap(callsIn).map((name) => reader.t("stepTool", { name }))).toContain(caption);
  }
}

const isStep = (event: RunEvent) =>
  event.kind === "output" ? event.stream === "stdout" : event.kind !== "files";

// The two languages take turns. The build has already played every demo in both.
for (const [place, name] of LESSONS.entries()) {
  const language = place % 2 ? "en" : "zh";
  test(`the demo of ${name} (${language})`, async ({ reader }, info) => {
    const lesson = builtLesson(name, language);
    const trace = info.outputPath("trace.jsonl");
    const demo = python("agent_tutor", "demo", "--lang", language, name, "--trace", trace);
    await reader.openLesson(name, language);
    await reader.choose("script");
    await expect(reader.bench.getByText(reader.t("scripted"), { exact: true })).toBeVisible();
    const inTerminal = scenesIn(await demo);
    const lines = fs.readFileSync(trace, "utf-8").trim().split("\n");
    const exchanges: Exchange[] = lines.map((line) => JSON.parse(line));
    const printed = async () => comparable((await reader.output.textContent()) ?? "");
    const captions: unknown[] = [];

    expect(lesson.scenes).toHaveLength(inTerminal.length);
    for (const [index, scene] of lesson.scenes.entries()) {
      await reader.field("scene").selectOption(String(index));
      const shown = await everyStep(reader);
      const events = scene.events.filter(isStep);
      expect(shown).toHaveLength(events.length);
      const sent: Exchange[] = [];
      for (const [step, event] of events.entries()) {
        if (event.kind === "request") sent.push(...exchanges.splice(0, 1));
        checkStep(reader, shown[step], event, sent);
      }
      captions.push(...shown.map(({ caption }) => caption));
      expect(await printed()).toBe(inTerminal[index]);
    }
    expect(exchanges).toEqual([]);
    expect(/变短了|shrunk/.test(captions.join())).toBe(name === "compaction");
    expect(/自己的消息列表|list of its own/.test(captions.join())).toBe(name === "subagent");

    // Any edit makes it a run in the browser's Python.
    await reader.store({ [`edit:${lesson.file}`]: `${lesson.source}\n` });
    expect(lesson.scenes.some(({ live }) => live)).toBe(!NEED_A_MACHINE.includes(name));
    for (const [index, { live }] of lesson.scenes.entries()) {
      if (!live) continue;
      await reader.field("scene").selectOption(String(index));
      await reader.run();
      await expect(reader.dock.getByRole("alert")).toHaveCount(0);
      expect(await printed()).toBe(inTerminal[index]);
    }
  });
}
