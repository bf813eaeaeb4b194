/** The same demos and checks in a real terminal, to compare the site with. */
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { PAGES } from "../generate/catalog";
import { ROOT } from "../generate/paths";
import { buildPython } from "../generate/python";
import type { Language } from "../strings";
import type { Lesson } from "../workbench/types";
import { DIST } from "./servers";

export const LESSONS = PAGES.flatMap((page) => page.lesson?.name ?? []);
export const CHAPTERS = LESSONS.filter((name) => /^ch\d/.test(name));

export function builtLesson(name: string, language: Language = "en"): Lesson {
  const file = path.join(DIST, "lessons", language, `${name}.json`);
  return JSON.parse(fs.readFileSync(file, "utf-8"));
}

/** What `python -m WORDS` prints. */
export function python(...words: string[]): Promise<string> {
  const env = { ...process.env, PYTHONUTF8: "1", PY_COLORS: "0", PYTHONDONTWRITEBYTECODE: "" };
  const options = { cwd: ROOT, env, maxBuffer: 1e8 };
  return new Promise((resolve, reject) =>
    execFile(buildPython(), ["-m", ...words], options, (error, out) =>
      error ? reject(new Error(error.message + out)) : resolve(out),
    ),
  );
}

/** Without the headings, and without what differs from run to run. */
export function comparable(transcript: string): string {
  return transcript
    .replace(/^-- .*\n/gm, "")
    .replace(/ in \d+\.\d+s.*/g, "") // pytest's time
    .replace(/\n+/g, "\n")
    .trim();
}

export function scenesIn(transcript: string): string[] {
  return transcript
    .split(/^== .*\n/m)
    .slice(1)
    .map(comparable);
}
