/** A run of the reader's program in the browser. Only one is under way at a time. */
import { shallowReactive } from "vue";
import type { Key, Values } from "../strings";
import { connect } from "./provider";
import * as python from "./python/client";
import type { Job, Outcome, Question } from "./python/protocol";
import type { RunEvent, Sdk } from "./types";

export interface Trouble {
  key: Key;
  values?: Values;
  detail?: string;
  /** It is only news, and nothing has gone wrong. */
  isMild?: boolean;
}

export interface Run {
  events: RunEvent[];
  isOver: boolean;
  /** What the reader is being asked. */
  question?: Question;
  trouble?: Trouble;
  answer(value: unknown): void;
  stop(why?: Trouble): void;
}

const HALTS: Partial<Record<Outcome["halted"], Key>> = {
  flood: "haltFlood",
  diverged: "haltDiverged",
  quote: "haltQuote",
  notJson: "providerNotJson",
};
const REDRAW = 40; // ms between updates of the page, however fast the events come
export const STOPPED: Trouble = { key: "stopped", isMild: true };

let latest: Run | undefined;

/** Whether a run is under way to which the reader or a provider has already given something. */
export function isMidway(): boolean {
  const isGiven = (event: RunEvent) => event.kind === "reply" || event.kind === "input";
  return latest !== undefined && !latest.isOver && latest.events.some(isGiven);
}

export function stopRunning(): void {
  latest?.stop(STOPPED);
}

export function troubleFrom(error: unknown): Trouble {
  const key = error instanceof python.LoadError ? "loadFailed" : "pythonCrashed";
  return { key, detail: String(error) };
}

export function startRun(sdk: Sdk, job: Job, onEvent: (event: RunEvent) => void): Run {
  stopRunning();
  const provider = connect(sdk);
  const run: Run = shallowReactive({ events: [], isOver: false, answer, stop });
  const received: RunEvent[] = [];
  let redraw: ReturnType<typeof setTimeout> | undefined;

  function show(): void {
    redraw = undefined;
    if (received.length > run.events.length) run.events = [...received];
  }

  function stop(why?: Trouble): void {
    if (run.isOver) return;
    show();
    Object.assign(run, { isOver: true, question: undefined, trouble: why });
    provider.close();
    python.stop();
  }

  function answer(value: unknown): void {
    if (run.question) python.answer({ kind: run.question.kind, value });
    run.question = undefined;
  }

  async function relay(asked: Extract<Question, { kind: "send" | "read" }>): Promise<void> {
    const seconds = asked.timeout;
    const giveUp = () => stop({ key: "providerTimedOut", values: { seconds: seconds ?? 0 } });
    const limit = seconds ? setTimeout(giveUp, seconds * 1000) : undefined;
    try {
      const isSend = asked.kind === "send";
      const value = await (isSend ? provider.send(asked.path, asked.body) : provider.read());
      if (!run.isOver) python.answer({ kind: asked.kind, value });
    } catch (error) {
      const key = asked.kind === "send" ? "providerUnreachable" : "providerBrokeOff";
      stop({ key, detail: String(error) });
    }
    clearTimeout(limit);
  }

  const listener: python.Listener = {
    isWanted: () => !run.isOver,
    event(index, event) {
      if (index < received.length) return; // without JSPI, earlier events come again
      received.push(event);
      onEvent(event);
      redraw ??= setTimeout(show, REDRAW);
    },
    question(asked) {
      show();
      if (asked.kind === "send" || asked.kind === "read") void relay(asked);
      else run.question = asked;
    },
  };
  python.run(sdk, job, listener).then(
    (outcome) => {
      const key = outcome && HALTS[outcome.halted];
      stop(key && { key });
    },
    (error) => stop(troubleFrom(error)),
  );
  return (latest = run);
}
