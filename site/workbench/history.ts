/** Compares the last request with the ones before it. Only what was really sent counts. */
import { cardOf, messagesIn } from "./cards";
import type { Moment } from "./moment";
import type { Json } from "./types";

export interface History {
  /** The request's messages. A message is new if the earlier request did not hold it. */
  messages: { message: Json; isNew: boolean }[];
  /** The number of the earlier request that has the most in common with this one, or 0. */
  earlier: number;
  /** How many of its messages are not in this one. */
  gone: number;
  change: "none" | "grew" | "shrank" | "changed";
}

const asTexts = (messages: Json[]) => messages.map((message) => JSON.stringify(message));

/** For each text, whether `others` lacks it. Each of `others` can match only once. */
function lacking(texts: string[], others: string[]): boolean[] {
  const left = [...others];
  return texts.map((text) => {
    const place = left.indexOf(text);
    if (place >= 0) left.splice(place, 1);
    return place < 0;
  });
}

/** A system prompt alone does not count, since a program starts every list with the same one. */
function closestTo(messages: Json[], requests: string[][]): number {
  const spoken = asTexts(messages.filter((message) => cardOf(message).speaker !== "system"));
  const shared = requests.map((sent) => spoken.filter((text) => sent.includes(text)).length);
  const most = Math.max(0, ...shared);
  return most ? shared.lastIndexOf(most) + 1 : 0;
}

export function historyOf({ requests, inEarlierRuns }: Moment): History {
  const list = messagesIn(requests.at(-1)?.body);
  const now = asTexts(list);
  const isKept = (texts: string[]) => texts.every((text, index) => text === now[index]);
  // A program that starts again may continue a saved list. It has not cut one that it never had.
  const sent = requests
    .slice(0, -1)
    .map((request) => asTexts(messagesIn(request.body)))
    .map((texts, index) => (index >= inEarlierRuns || isKept(texts) ? texts : []));
  const earlier = closestTo(list, sent);
  const before = sent[earlier - 1] ?? [];
  const [isNew, isGone] = [lacking(now, before), lacking(before, now)];
  const gone = before.filter((_, index) => isGone[index]);
  const instead = now.slice(0, before.length).filter((_, index) => isNew[index]);

  let change: History["change"] = "changed";
  if (!earlier) change = "none";
  else if (isKept(before)) change = "grew";
  else if (instead.join("").length < gone.join("").length) change = "shrank";
  const messages = list.map((message, index) => ({ message, isNew: isNew[index] }));
  return { messages, earlier, gone: gone.length, change };
}
