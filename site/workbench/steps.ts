/** What a command in a lesson asks for. The command is the only source of a step's button. */
export type Step =
  /** `file` is the reader's copy, if it is not the lesson's own program that runs. */
  | { kind: "demo"; lesson: string; file?: undefined }
  /** With `isFresh`, it starts from the sample project, and not from what the last run left. */
  | { kind: "play" | "run"; lesson: string; file?: string; arguments: string; isFresh: boolean }
  | { kind: "copy"; lesson: string; file: string }
  | { kind: "changes"; lesson: string; folder: string }
  | { kind: "check"; lesson: string; exercise: string };

export interface KnownLesson {
  name: string;
  /** The path of its main.py. */
  program: string;
}

const RUN = /^python (?:-m agent_tutor (play|run)(?: --lang \w+)?( --sample)? )?(\S+) ?(.*)$/;
const OTHER =
  /^python -m agent_tutor (demo|copy|changes|check)(?: --lang \w+)? (\w+)(\.\d+)? ?(.*)$/;
const ABOUT_THE_DISK = /--(trace|dir)\b|[|<>;&]/;

/** A lesson is named by its name, by its program, or by a copy such as my_ch03_broken.py. */
function find(word: string, lessons: KnownLesson[]): { lesson: string; file?: string } | undefined {
  const named = lessons.find(({ name, program }) => word === name || word === program);
  if (named) return { lesson: named.name };
  const copied = lessons.find(({ name }) => RegExp(`^my_${name}\\w*(/main)?\\.py$`).test(word));
  return copied && { lesson: copied.name, file: word };
}

function runStep(command: string, lessons: KnownLesson[]): Step | undefined {
  const [, verb, sample, word, rest] = RUN.exec(command) ?? [];
  const found = word && find(word, lessons);
  if (!found || ABOUT_THE_DISK.test(rest.replace(/"[^"]*"/g, ""))) return undefined;
  const kind = verb === "play" ? "play" : "run";
  return { kind, ...found, arguments: rest, isFresh: Boolean(sample) };
}

/** The copy needs a name. A program of several files is copied to a folder. */
function copyStep(name: string, lessons: KnownLesson[]): Step | undefined {
  const found = find(name.endsWith(".py") ? name : `${name}/main.py`, lessons);
  return found?.file ? { kind: "copy", lesson: found.lesson, file: found.file } : undefined;
}

/** There is no step for a command that needs a terminal. */
export function stepOf(command: string, lessons: KnownLesson[]): Step | undefined {
  const [, kind, lesson, number, rest] = OTHER.exec(command) ?? [];
  const known = lessons.find(({ name }) => name === lesson);
  if (!known) return runStep(command, lessons);
  if (kind === "copy") return copyStep(rest, lessons);
  if (rest) return undefined;
  if (kind === "demo") return { kind, lesson };
  if (kind === "changes") return { kind, lesson, folder: known.program.replace("main.py", "") };
  return number ? { kind: "check", lesson, exercise: lesson + number } : undefined;
}
