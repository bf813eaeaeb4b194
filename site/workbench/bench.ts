/**
 * One lesson's workbench: the reader's program, who replies to it, and the runs so far.
 * It lives until the page is reloaded, so looking at something else loses nothing.
 */
import { computed, reactive, ref, shallowReactive, shallowRef } from "vue";
import { translate, type Key, type Language } from "../strings";
import { isMidway, startRun, stopRunning, troubleFrom, type Run, type Trouble } from "./live";
import { likesMotion, usePlayer } from "./player";
import { problemWith, providerFor } from "./provider";
import * as python from "./python/client";
import type { Replies } from "./python/protocol";
import type { Step } from "./steps";
import type { Lesson, RunEvent, Snapshot, Task, Verdict } from "./types";
import { allEdits, editOf, markSolved, noteLesson, saveEdit } from "./work";

export const PANES = ["code", "messages", "output", "files"] as const;
const NO_EVENTS: RunEvent[] = [];

/** With neither a verdict nor trouble, it is still under way. */
export interface Check {
  /** The code that was checked. */
  source: string;
  verdict?: Verdict;
  trouble?: Trouble;
}

export type Bench = ReturnType<typeof createBench>;

export function createBench(lesson: Lesson, language: Language) {
  const file = ref(lesson.file);
  const replies = ref<Replies>("script");
  const scene = ref(lesson.ownScene);
  const commandLine = ref(lesson.commands[0]);
  /** On a small screen, one pane shows at a time. */
  const pane = ref<(typeof PANES)[number]>("messages");
  /** Whether the reader, as the model, types at `model>` as the lessons say. */
  const isTyping = ref(false);
  /** Why Run could not start. */
  const refusal = shallowRef<Trouble>();

  // The reader's program
  const taskOf = (name: string) => lesson.tasks.find((task) => task.file === name);
  const originalOf = (name: string) => taskOf(name)?.source ?? lesson.source;
  const sourceOf = (name: string) => editOf(name) ?? originalOf(name);
  const source = computed({
    get: () => sourceOf(file.value),
    set: (text) => saveEdit(file.value, text === originalOf(file.value) ? undefined : text),
  });
  const programs = computed(() => {
    const copies = allEdits().flatMap(([name]) => (isCopy(name) ? [name] : []));
    return [...new Set([lesson.file, ...lesson.tasks.map((t) => t.file), ...copies, file.value])];
  });
  const isCopy = (name: string) => name.startsWith(`my_${lesson.name}`);

  // The project folder. The demo has a fresh one each time, and leaves this one alone.
  const { sample } = lesson;
  const project = shallowRef<Snapshot>(sample);
  const isProjectChanged = computed(() => JSON.stringify(project.value) !== JSON.stringify(sample));

  // Each choice of program and replies keeps its last run.
  const runs = shallowReactive(new Map<string, Run>());
  const choice = computed(() =>
    [file.value, replies.value, replies.value === "script" && scene.value].join(),
  );
  /** The demo of the unchanged program was recorded by the build, so it needs no Python. */
  const isRecorded = computed(() => {
    if (replies.value !== "script" || runs.get(choice.value)?.isOver === false) return false;
    return source.value === lesson.source || !lesson.scenes[scene.value].live;
  });
  const run = computed(() => (isRecorded.value ? undefined : runs.get(choice.value)));
  const events = computed(() =>
    isRecorded.value ? lesson.scenes[scene.value].events : (run.value?.events ?? NO_EVENTS),
  );
  const player = usePlayer(events, { startsAtEnd: () => !isRecorded.value });
  const checks = shallowReactive(new Map<string, Check>());

  const agrees = (question: Key) => confirm(translate(language, question));
  const mayInterrupt = () => !isMidway() || agrees("askToStop");

  function whyNot(): Key | undefined {
    if (!lesson.scenes[lesson.ownScene].live) return "needsMachine";
    if (taskOf(file.value)?.isMain === false) return "onlyChecked";
    return replies.value === "provider" ? problemWith(providerFor(lesson.sdk)) : undefined;
  }

  function launch(): void {
    const key = whyNot();
    refusal.value = key && { key, values: { name: lesson.name } };
    if (key) return;
    const isScript = replies.value === "script";
    const job = {
      lesson: lesson.name,
      language,
      scene: isScript ? scene.value : lesson.ownScene,
      replies: replies.value,
      file: file.value,
      source: source.value,
      arguments: commandLine.value,
      model: replies.value === "provider" ? providerFor(lesson.sdk).model.trim() : "you",
      files: project.value,
    };
    const onEvent = (event: RunEvent) => {
      if (event.kind === "files" && !isScript) project.value = event.files;
      if (event.kind === "exit" && event.error) pane.value = "code";
    };
    runs.set(choice.value, startRun(lesson.sdk, job, onEvent));
  }

  function playRecording(): void {
    if (!likesMotion()) return player.goTo(Infinity);
    player.goTo(0);
    player.play();
  }

  function start(): void {
    noteLesson(lesson.name);
    if (pane.value === "code" || pane.value === "files") pane.value = "messages";
    if (isRecorded.value) playRecording();
    else if (mayInterrupt()) launch();
  }

  /** Being the model starts at once, unless that would replace or end another run. */
  function chooseReplies(chosen: Replies): void {
    replies.value = chosen;
    refusal.value = undefined;
    if (chosen === "reader" && !run.value && !isMidway()) start();
  }

  function edit(name: string): void {
    noteLesson(lesson.name);
    file.value = name;
    pane.value = "code";
    refusal.value = undefined;
    if (name !== lesson.file && replies.value === "script") replies.value = "reader";
  }

  /** Does what a command of the lesson does. Returns false if the reader would rather not. */
  function follow(step: Extract<Step, { kind: "demo" | "play" | "run" }>): boolean {
    if (step.kind !== "demo") {
      const losesFiles = step.isFresh && isProjectChanged.value;
      if (!mayInterrupt() || (losesFiles && !agrees("askToStartFresh"))) return false;
      stopRunning();
      if (step.isFresh) project.value = sample;
      commandLine.value = step.arguments;
    }
    file.value = step.file ?? lesson.file;
    replies.value = ({ demo: "script", play: "reader", run: "provider" } as const)[step.kind];
    scene.value = lesson.ownScene;
    pane.value = "messages";
    refusal.value = undefined;
    isTyping.value = true;
    if (step.kind !== "run") start(); // a provider may charge, so that waits for Run
    return true;
  }

  async function check({ name, file }: Task): Promise<void> {
    if (!mayInterrupt()) return;
    stopRunning();
    noteLesson(lesson.name);
    const source = sourceOf(file);
    checks.set(name, { source });
    try {
      const seed = Math.floor(Math.random() * 2 ** 31);
      const verdict = await python.check(lesson.sdk, { exercise: name, language, source, seed });
      checks.set(name, { source, verdict, trouble: verdict ? undefined : { key: "checkStuck" } });
      if (verdict?.passed) markSolved(name);
    } catch (error) {
      checks.set(name, { source, trouble: troubleFrom(error) });
    }
  }

  function resetProject(): void {
    if (agrees("askToResetFiles")) project.value = sample;
  }

  const state = reactive({
    file,
    source,
    programs,
    task: computed(() => taskOf(file.value)),
    replies,
    scene,
    commandLine,
    pane,
    isTyping,
    refusal,
    project,
    isProjectChanged,
    isRecorded,
    run,
    events,
  });
  const actions = { start, chooseReplies, edit, follow, check, resetProject, sourceOf };
  return { lesson, state, player, checks, ...actions };
}
