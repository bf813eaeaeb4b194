/** A file of the repository, as a reader of one language gets it. */
import { execFileSync } from "node:child_process";
import type { Language } from "../strings";
import { read, ROOT } from "./paths";
import { buildPython } from "./python";

const PRINT_CHINESE_PROGRAMS = `
import json
from agent_tutor import course, language
language.use("zh")
print(json.dumps({
    (folder / file).relative_to(course.ROOT).as_posix(): content.decode()
    for name, folder in (course.CHAPTERS | course.EXTRAS).items()
    for file, content in course.files(name).items()
}))`;

let chinese: Record<string, string> | undefined;

export function sourceIn(file: string, language: Language): string {
  if (language === "en") return read(file);
  chinese ??= JSON.parse(
    execFileSync(buildPython(), ["-c", PRINT_CHINESE_PROGRAMS], { cwd: ROOT, encoding: "utf-8" }),
  );
  return chinese?.[file] ?? read(file);
}
