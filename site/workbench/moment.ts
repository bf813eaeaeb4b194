/** What the workbench shows at one step of a run. */
import type { EventOf, RunEvent, Snapshot } from "./types";

export interface Printed {
  kind: "command" | "stdout" | "stderr" | "typed";
  text: string;
}

export interface Moment {
  /** The event that this step is about. */
  event?: RunEvent;
  start?: EventOf<"start">;
  requests: EventOf<"request">[];
  /** How many of them were sent by an earlier start of the program than the last one was. */
  inEarlierRuns: number;
  /** The reply to the last request, once it has come. */
  reply?: EventOf<"reply">;
  printed: Printed[];
  files?: Snapshot;
}

export function only<Kind extends RunEvent["kind"]>(events: RunEvent[], kind: Kind) {
  return events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

/** A change of files, and a remark on stderr, appear with the step that follows them. */
function isStep(event: RunEvent): boolean {
  if (event.kind === "output") return event.stream === "stdout";
  return event.kind !== "files";
}

/** For each step, how many events have happened. The last step shows them all. */
export function stepsOf(events: RunEvent[]): number[] {
  const counts = events.flatMap((event, index) => (isStep(event) ? [index + 1] : []));
  return [...counts.slice(0, -1), events.length];
}

function print(moment: Moment, kind: Printed["kind"], text: string): void {
  const last = moment.printed.at(-1);
  if (last?.kind === kind) last.text += text;
  else moment.printed.push({ kind, text });
}

function apply(moment: Moment, event: RunEvent): void {
  switch (event.kind) {
    case "start":
      moment.start = event;
      return print(moment, "command", `$ ${event.command}\n`);
    case "output":
      return print(moment, event.stream, event.text);
    case "input":
      return print(moment, "typed", `${event.text}\n`);
    case "files":
      moment.files = event.files;
      return;
    case "request":
      moment.requests.push(event);
      moment.reply = undefined;
      return;
    case "reply":
      moment.reply = event;
  }
}

export function momentAfter(events: RunEvent[]): Moment {
  const moment: Moment = { requests: [], inEarlierRuns: 0, printed: [] };
  for (const event of events) apply(moment, event);
  const untilLast = events.slice(0, events.findLastIndex(({ kind }) => kind === "request") + 1);
  const start = untilLast.findLastIndex(({ kind }) => kind === "start");
  moment.inEarlierRuns = only(untilLast.slice(0, start), "request").length;
  moment.event = events.findLast(isStep);
  return moment;
}

/** What the program has printed since the last thing that it did: its question to the user. */
export function promptBefore(events: RunEvent[]): string {
  const before = events.slice(0, -1);
  const done = before.findLastIndex(({ kind }) => kind !== "output" && kind !== "files");
  const printed = only(before.slice(done + 1), "output").map(({ text }) => text);
  return printed.join("").trim();
}

/** The last two lines that the program printed. After a failure, they say why. */
export function lastWords(events: RunEvent[]): string {
  const printed = only(events, "output").map(({ text }) => text);
  return printed.join("").trim().split("\n").slice(-2).join("\n");
}
