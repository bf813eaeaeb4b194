/** One sentence about a step, and who acts in it. */
import type { Key, Values } from "../strings";
import { replyCards } from "./cards";
import { historyOf } from "./history";
import type { Moment } from "./moment";
import type { EventOf, RunEvent } from "./types";

export type Actor = "user" | "program" | "model" | "tool";

export interface Caption {
  from: Actor;
  to?: Actor;
  key: Key;
  values?: Values;
}

function aboutRequest({ tool }: EventOf<"request">, moment: Moment): Caption {
  const { messages, earlier, gone, change } = historyOf(moment);
  const number = moment.requests.length;
  const fresh = messages.filter((each) => each.isNew).length;
  const values = { number, count: messages.length, fresh, earlier, gone, tool };
  const about = (key: Key): Caption => ({ from: "program", to: "model", key, values });
  if (change === "grew") return about("stepRequest");
  if (change === "shrank") return about("stepShrank");
  if (change === "changed") return about("stepChanged");
  if (number === 1) return about("stepFirstRequest");
  return about(tool ? "stepToolList" : "stepNewList");
}

function aboutReply({ status, body }: EventOf<"reply">): Caption {
  const parts = replyCards(status, body).flatMap((card) => card.parts);
  const tools = parts.flatMap((part) => (part.kind === "call" ? [part.name] : [])).join(", ");
  let key: Key = tools ? "stepCall" : "stepText";
  if (body === null) key = "stepStream";
  if (status >= 400) key = "stepRefused";
  return { from: "model", to: "program", key, values: { tools, status } };
}

function aboutExit({ status, error, line }: EventOf<"exit">): Caption {
  if (error && line) return { from: "program", key: "stepCrashed", values: { line } };
  return { from: "program", key: status ? "stepFailed" : "stepEnd", values: { status } };
}

const FIXED: Partial<Record<RunEvent["kind"], Caption>> = {
  mismatch: { from: "model", key: "stepMismatch" },
  wait: { from: "program", to: "user", key: "stepWait" },
  input: { from: "user", to: "program", key: "stepInput" },
  output: { from: "program", to: "user", key: "stepPrint" },
};

export function captionOf(moment: Moment): Caption | undefined {
  const { event } = moment;
  if (!event) return undefined;
  switch (event.kind) {
    case "start":
      return {
        from: "program",
        key: event.title ? "stepAgain" : "stepStart",
        values: { title: event.title },
      };
    case "request":
      return aboutRequest(event, moment);
    case "reply":
      return aboutReply(event);
    case "tool":
      return { from: "program", to: "tool", key: "stepTool", values: { name: event.name } };
    case "result": {
      const key = event.hasFailed ? "stepToolFailed" : "stepResult";
      return { from: "tool", to: "program", key, values: { name: event.name } };
    }
    case "exit":
      return aboutExit(event);
    default:
      return FIXED[event.kind];
  }
}

export const ACTOR_NAMES: Record<Actor, Key> = {
  user: "actorUser",
  program: "actorProgram",
  model: "actorModel",
  tool: "actorTool",
};
