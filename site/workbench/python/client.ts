/** The page's side of the worker. There is one worker, and it lives on from lesson to lesson. */
import { withBase } from "vitepress";
import { shallowRef } from "vue";
import type { RunEvent, Sdk, Verdict } from "../types";
import type { Answer, CheckJob, Job, Outcome, Question, ToPage, ToWorker } from "./protocol";

const LONGEST_CHECK = 90_000; // ms

export interface Listener {
  isWanted(): boolean;
  event(index: number, event: RunEvent): void;
  question(question: Question): void;
}

/** How much of Python has been downloaded, while it is loading. */
export const progress = shallowRef<number>();

let worker: Worker | undefined;
let listener: Listener | undefined;
let isWaiting = false; // for the answer to a question
let finish: (last?: ToPage) => void = () => {};
let queue: Promise<unknown> = Promise.resolve();

function receive(message: ToPage): void {
  if (message.type === "progress") progress.value = message.fraction;
  else if (message.type === "event") listener?.event(message.index, message.event);
  else if (message.type === "question") {
    isWaiting = true;
    listener?.question(message.question);
  } else finish(message);
}

function discardWorker(): void {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = undefined;
}

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }) => receive(data);
  started.onerror = (error) => {
    discardWorker();
    finish({ type: "failed", reason: error.message ?? "worker" });
  };
  return started;
}

/** Resolves to the worker's last message about it, or to nothing if the worker was discarded. */
function request(message: ToWorker): Promise<ToPage | undefined> {
  worker ??= startWorker();
  worker.postMessage(message);
  return new Promise((resolve) => (finish = resolve));
}

/** The worker does one thing at a time. */
function inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
  const done = queue.then(action);
  queue = done.catch(() => {});
  return done;
}

export class LoadError extends Error {}

async function loadNow(sdk: Sdk): Promise<void> {
  const base = new URL(withBase("/"), location.href).href;
  const canSuspend = "Suspending" in WebAssembly;
  if (!worker) progress.value = 0;
  const last = await request({ type: "load", base, sdk, canSuspend });
  progress.value = undefined;
  if (last?.type === "failed") throw new LoadError(last.reason);
}

async function work(message: ToWorker): Promise<ToPage | undefined> {
  const last = await request(message);
  if (last?.type !== "failed") return last;
  discardWorker();
  throw new Error(last.reason);
}

/** Gets Python ready for later. If that fails, the next run tries again, and reports it. */
export function preload(sdk: Sdk): void {
  inTurn(() => loadNow(sdk)).catch(() => {});
}

/** There is no outcome if the run was not wanted any more, or if Python had to be killed. */
export function run(sdk: Sdk, job: Job, newListener: Listener): Promise<Outcome | undefined> {
  return inTurn(async () => {
    await loadNow(sdk);
    if (!newListener.isWanted()) return undefined;
    listener = newListener;
    const last = await work({ type: "run", job }).finally(() => (listener = undefined));
    return last?.type === "ended" ? last.outcome : undefined;
  });
}

/** A check ends an endless loop by itself. There is no verdict if the code is stuck outside Python. */
export function check(sdk: Sdk, job: CheckJob): Promise<Verdict | undefined> {
  return inTurn(async () => {
    await loadNow(sdk);
    const timer = setTimeout(kill, LONGEST_CHECK);
    const last = await work({ type: "check", job }).finally(() => clearTimeout(timer));
    return last?.type === "checked" ? last.verdict : undefined;
  });
}

function kill(): void {
  discardWorker();
  finish();
}

export function answer(given: Answer): void {
  isWaiting = false;
  worker?.postMessage({ type: "answer", answer: given } satisfies ToWorker);
}

/** A program that waits is asked to stop. One that is busy can only be killed, with its Python. */
export function stop(): void {
  if (!listener) return;
  const GRACE = 1500; // ms. A program that is only between two questions stops at the next one.
  const stopping = { ...listener, question: () => answer({ kind: "stop" }) };
  listener = stopping;
  if (isWaiting) answer({ kind: "stop" });
  setTimeout(() => listener === stopping && kill(), GRACE);
}
