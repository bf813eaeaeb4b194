/** The course's pages, found in the repository. */
import path from "node:path";
import type { Language } from "../strings";
import { exists, list, read } from "./paths";

export interface Page {
  /** The English Markdown file. */
  file: string;
  group: "start" | "chapters" | "extras" | "docs";
  /** For a lesson: its name in `agent_tutor demo`, its program, and the program that it builds on. */
  lesson?: { name: string; program: string; before?: string };
}

function chapters(): Page[] {
  const folders = list(".").filter((name) => /^ch\d\d_/.test(name) && exists(`${name}/README.md`));
  return folders.map((folder, index) => ({
    file: `${folder}/README.md`,
    group: "chapters",
    lesson: {
      name: folder.slice(0, 4),
      program: `${folder}/main.py`,
      before: index > 0 ? `${folders[index - 1]}/main.py` : undefined,
    },
  }));
}

function extras(): Page[] {
  const names = list("extras").filter((name) => exists(`extras/${name}/README.md`));
  return names.map((name) => ({
    file: `extras/${name}/README.md`,
    group: "extras",
    lesson: { name, program: `extras/${name}/main.py`, before: "ch03_agent_loop/main.py" },
  }));
}

function docs(): Page[] {
  const names = list("docs").filter((name) => /^[\w-]+\.md$/.test(name));
  const files = [...names.map((name) => `docs/${name}`), "CHANGELOG.md", "site/README.md"];
  return files.filter(exists).map((file) => ({ file, group: "docs" }));
}

export const START: Page = { file: "README.md", group: "start" };
export const PAGES: Page[] = [START, ...chapters(), ...extras(), ...docs()];

/** The page's file in this language. A page with no translation stays in English. */
export function fileIn(page: Page, language: Language): string {
  const chinese = page.file.replace(/\.md$/, ".zh-CN.md");
  return language === "zh" && exists(chinese) ? chinese : page.file;
}

export function titleOf(page: Page, language: Language): string {
  const heading = /^# (.+)/m.exec(read(fileIn(page, language)));
  return heading ? heading[1].replaceAll("`", "") : page.file;
}

export function findPage(file: string): Page | undefined {
  const english = file.replace(".zh-CN.md", ".md");
  return PAGES.find((page) => [english, path.posix.join(english, "README.md")].includes(page.file));
}
