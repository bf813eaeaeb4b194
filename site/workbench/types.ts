/** What site/python/workbench reports about a lesson and a run. */

/** JSON from a model, a provider or a reader's code. It can have any shape. */
export type Json = unknown;

/** The project: each file's bytes in base64. null stands for a folder. */
export type Snapshot = Record<string, string | null>;

/** `line` is the line of the program that was running, or 0 if there is none. */
export type RunEvent = { line: number } & (
  | { kind: "start"; command: string; file: string; source: string; title: string }
  | { kind: "files"; files: Snapshot }
  | { kind: "output"; stream: "stdout" | "stderr"; text: string }
  | { kind: "wait" }
  | { kind: "input"; text: string }
  /** `tool` names the tool that was running, if one was. */
  | { kind: "request"; path: string; body: Json; tool: string }
  /** `body` is null for a provider's stream, which has not arrived yet. */
  | { kind: "reply"; status: number; body: Json }
  /** The request is not the one that the script has a reply for. The run ends here. */
  | { kind: "mismatch"; text: string }
  | { kind: "tool"; name: string }
  | { kind: "result"; name: string; hasFailed: boolean }
  /** `error` is the exception that ended the program. `problems` is where it left the script. */
  | { kind: "exit"; status: number; error: string; problems: string[] }
);

export type EventOf<Kind extends RunEvent["kind"]> = Extract<RunEvent, { kind: Kind }>;

export type Sdk = "openai" | "anthropic";

export interface Scene {
  title: string;
  /** The lesson whose program plays it. */
  program: string;
  /** Whether the reader's program can play it in a browser. */
  live: boolean;
  /** What happens with the unchanged program. */
  events: RunEvent[];
}

/** agent_tutor/exercises/verdict.py describes it. A pass also brings the exercise's explanation. */
export type Verdict = { passed: boolean } & Record<
  "expected" | "happened" | "advice" | "note" | "screen" | "explanation",
  string
>;

export interface Prediction {
  name: string;
  /** For each choice, by its letter. */
  verdicts: Record<string, Verdict>;
}

export interface Task {
  name: string;
  /** The file that the reader edits, and its text at the start. */
  file: string;
  source: string;
  /** Where the editor opens: the first line that the solution changes. */
  line: number;
  /** False for a file that cannot be run alone, such as a test. */
  isMain: boolean;
}

export interface Lesson {
  name: string;
  file: string;
  source: string;
  sdk: Sdk;
  /** The project that `--sample` gives. */
  sample: Snapshot;
  /** The arguments that the demo gives the program. */
  commands: string[];
  scenes: Scene[];
  ownScene: number;
  tasks: Task[];
  predictions: Prediction[];
}

/** For the reader's progress. */
export type Course = { name: string; folder: string; exercises: string[] }[];
