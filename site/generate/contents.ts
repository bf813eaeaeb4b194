/** The course's order. The chapters have numbers, and the index, docs/README.md, gives the rest. */
import { translate, type Language } from "../strings";
import { fileIn, findPage, PAGES, START, titleOf, type Page } from "./catalog";
import { read } from "./paths";
import { linkedFile } from "./routes";

export interface Section {
  title?: string;
  entries: { text: string; page: Page }[];
}

export const INDEX: Page = { file: "docs/README.md", group: "docs" };
/** A table's row that starts with a link. */
const ROW = /^\| *\[(.+?)\]\((.+?)\)/gm;

/** Each heading of the index that has pages under it. */
function sectionsOfIndex(language: Language): Section[] {
  const file = fileIn(INDEX, language);
  const sections = read(file)
    .split(/^## /m)
    .slice(1)
    .map((part) => ({
      title: part.split("\n")[0],
      entries: [...part.matchAll(ROW)].flatMap(([, text, href]) => {
        const page = findPage(linkedFile(file, href) ?? href);
        return page ? { text: text.replaceAll("`", ""), page } : [];
      }),
    }));
  return sections.filter(({ entries }) => entries.length);
}

export function contents(language: Language): Section[] {
  const entry = (page: Page) => ({ text: titleOf(page, language), page });
  const chapters = PAGES.filter((page) => page.group === "chapters");
  return [
    { entries: [{ text: translate(language, "about"), page: START }] },
    { title: translate(language, "chapters"), entries: chapters.map(entry) },
    ...sectionsOfIndex(language),
    { entries: [entry(INDEX)] },
  ];
}
