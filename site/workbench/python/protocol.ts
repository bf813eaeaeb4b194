/** What the page, the worker and site/python/workbench/browser.py say to each other. */
import type { Language } from "../../strings";
import type { Part } from "../cards";
import type { RunEvent, Sdk, Snapshot, Verdict } from "../types";

export interface Download {
  url: string;
  size: number;
}

export interface Downloads {
  loader: Download;
  runtime: Download;
  wasm: Download;
  library: Download;
  lock: Download;
  course: Download;
  shared: Download;
  sdks: Record<Sdk, Download>;
}

export type Replies = "script" | "reader" | "provider";

export interface Job {
  lesson: string;
  language: Language;
  scene: number;
  replies: Replies;
  /** The reader's program: its name, and its text. */
  file: string;
  source: string;
  /** The last three have no effect on a script, which has its own. */
  arguments: string;
  model: string;
  files: Snapshot;
}

export interface CheckJob {
  exercise: string;
  language: Language;
  source: string;
  /** For the values that the check varies. */
  seed: number;
}

export interface Tool {
  name: string;
  description: string;
  /** `isText` is false for a value that has to be written as JSON. */
  fields: { name: string; description: string; isText: boolean; isRequired: boolean }[];
}

export type ReaderReply =
  { line: string } | { parts: Part[] } | { tool: string; values: Record<string, string> };

/** What the running program waits for. The answer to each is in its comment. */
export type Question =
  | { kind: "input" } // a line, or null for the end of the input
  | { kind: "reply"; tools: Tool[]; error: string } // a ReaderReply
  | { kind: "send"; path: string; body: string; timeout: number | null } // { status, contentType }
  | { kind: "read"; timeout: number | null }; // the next piece of the provider's reply, or "" at its end

export type Answer = { kind: Question["kind"] | "shell"; value: unknown } | { kind: "stop" };

/** The worker answers this one itself, with a ShellResult. */
export interface ShellQuestion {
  kind: "shell";
  command: string;
  folder: string;
  timeout: number | null;
  files: Snapshot;
}

export interface PythonCall {
  words: string[];
  stdin: string;
  folder: string;
  cwd: string;
  /** What is left of the command's time limit. */
  seconds: number | null;
  files: Snapshot;
}

export interface ShellResult {
  status: number;
  stdout: string;
  stderr: string;
  files: Snapshot;
  timedOut?: boolean;
}

export interface Outcome {
  /** Why the run was ended from outside, if it was. */
  halted: "" | "question" | "stopped" | "flood" | "diverged" | "quote" | "notJson" | "mismatch";
  question: Question | ShellQuestion | null;
}

/** `fraction` is how much has been downloaded. At 1, Python is starting. */
export type ToPage =
  | { type: "progress"; fraction: number }
  | { type: "ready" }
  | { type: "failed"; reason: string }
  | { type: "event"; index: number; event: RunEvent }
  | { type: "question"; question: Question }
  | { type: "ended"; outcome: Outcome }
  | { type: "checked"; verdict: Verdict };

export type ToWorker =
  | { type: "load"; base: string; sdk: Sdk; canSuspend: boolean }
  | { type: "run"; job: Job }
  | { type: "check"; job: CheckJob }
  | { type: "answer"; answer: Answer };
