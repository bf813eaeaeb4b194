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

const TUTOR = /^python -m agent_tutor (\w+)(?: --lang \w+)?(?: --sample)? (\S+) ?(.*)$/;
const PROGRAM = /^python (\S+\.py) ?(.*)$/;

/** A lesson is named by its name, by its program, or by a copy such as my_ch03_broken.py. */
function lessonOf(word: string, lessons: KnownLesson[]) {
  const named = lessons.find(({ name, program }) => word === name || word === program);
  if (named) return { lesson: named.name };
  const copied = lessons.find(({ name }) => RegExp(`^my_${name}\\w*(/main)?\\.py$`).test(word));
  return copied && { lesson: copied.name, file: word };
}

/** There is no step for a command that needs a terminal. */
export function stepOf(command: string, lessons: KnownLesson[]): Step | undefined {
  const direct = PROGRAM.exec(command);
  const [, kind, word = "", rest = ""] = direct
    ? ["", "run", direct[1], direct[2]]
    : (TUTOR.exec(command) ?? []);
  const found = lessonOf(kind === "check" ? word.replace(/\.\d+$/, "") : word, lessons);
  if (!found) return undefined;
  const { lesson } = found;
  const words = rest.replace(/"[^"]*"/g, "");
  if (/--(trace|dir)\b|[|<>;&]/.test(words)) return undefined; // these are about the reader's disk

  const isFresh = command.includes(" --sample ");
  if (kind === "play" || kind === "run") return { kind, ...found, arguments: rest, isFresh };
  if (kind === "demo" && !rest && !found.file) return { kind, lesson };
  // A program of several files is copied to a folder.
  const copy =
    kind === "copy" && lessonOf(rest.endsWith(".py") ? rest : `${rest}/main.py`, lessons);
  if (copy && copy.file) return { kind, lesson, file: copy.file };
  if (kind === "check" && word !== lesson) return { kind, lesson, exercise: word };
  if (kind === "changes" && !rest) {
    const program = lessons.find(({ name }) => name === lesson)?.program ?? "";
    return { kind, lesson, folder: program.replace("main.py", "") };
  }
  return undefined;
}
