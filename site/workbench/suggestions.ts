/** What the demo did at the place that the reader has reached, as a help to get started. */
import { cardOf, messagesIn, replyCards, type Part } from "./cards";
import { only } from "./moment";
import type { EventOf, Lesson, RunEvent } from "./types";

/** What a request says, without the ids and the reasoning, which differ from model to model. */
function gist(request?: EventOf<"request">): string {
  const parts = messagesIn(request?.body).flatMap((message) => cardOf(message).parts);
  const said = parts.filter(({ kind }) => kind !== "thought");
  return JSON.stringify(said.map(({ kind, name, text }) => [kind, name, text]));
}

/** Where a run stands: its last request, and all that it has been given since. */
function place(events: RunEvent[]): string {
  const request = only(events, "request").at(-1);
  const since = events.slice(request ? events.lastIndexOf(request) : 0);
  const typed = only(since, "input").map(({ text }) => text);
  const replies = only(since, "reply").map(({ status, body }) => saidIn(status, body));
  const said = replies.flat().map(({ name, text }) => [name, text]);
  return JSON.stringify([gist(request), said, typed]);
}

function saidIn(status: number, body: unknown): Part[] {
  const parts = replyCards(status, body).flatMap((card) => card.parts);
  return parts.filter(({ kind }) => kind !== "thought");
}

/** The demo's next event of this kind. There is none unless the demo has stood in the same place. */
function demoNext<Kind extends "reply" | "input">(lesson: Lesson, events: RunEvent[], kind: Kind) {
  const here = place(events);
  for (const { events: recorded, live } of lesson.scenes) {
    const isHere = (event: RunEvent) => place(recorded.slice(0, recorded.indexOf(event))) === here;
    const found = live && only(recorded, kind).find(isHere);
    if (found) return found;
  }
  return undefined;
}

export function suggestedReply(lesson: Lesson, events: RunEvent[]): Part[] | undefined {
  const reply = demoNext(lesson, events, "reply");
  return reply && reply.status < 400 ? saidIn(reply.status, reply.body) : undefined;
}

export function suggestedLine(lesson: Lesson, events: RunEvent[]): string {
  return demoNext(lesson, events, "input")?.text ?? "";
}
