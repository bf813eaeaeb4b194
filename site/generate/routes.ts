/** Which file of the repository is which page of the site. */
import path from "node:path";
import type { Language } from "../strings";
import { fileIn, findPage, type Page } from "./catalog";

export const IMAGE = /\.(png|jpe?g|gif|svg|webp)$/;

export function prefix(language: Language): string {
  return language === "zh" ? "/zh/" : "/";
}

/** The site's own home page takes the place of the README, which moves to start.md. */
export function pageRoute(page: Page, language: Language): string {
  const name = page.group === "start" ? "start.md" : page.file.replace("README.md", "index.md");
  return prefix(language) + name;
}

/** A lesson's program, beside the one before it. */
export function codeRoute(page: Page, language: Language): string {
  return pageRoute(page, language).replace("index.md", "code.md");
}

/** With no dots: some hosts hide `.name`, and would try to run `name.py.html`. */
export function sourceRoute(file: string, language: Language): string {
  return `${prefix(language)}source/${file.replaceAll(".", "-")}.md`;
}

/** The file that a link in the Markdown file `from` names, unless the link leaves the repository. */
export function linkedFile(from: string, href: string): string | undefined {
  const target = href.split("#")[0];
  if (!target || /^([a-z]+:|\/)/i.test(target)) return undefined;
  return path.posix.join(path.posix.dirname(from), decodeURI(target)).replace(/\/$/, "");
}

/** An anchor names a heading of that very file, so it is not sent to the file's translation. */
export function routeOf(file: string, language: Language, anchor: string): string {
  const page = findPage(file);
  if (page && file.endsWith(".zh-CN.md")) return pageRoute(page, "zh");
  if (page)
    return pageRoute(page, anchor && fileIn(page, language) !== page.file ? "en" : language);
  return IMAGE.test(file) ? `/images/${file}` : sourceRoute(file, language);
}
