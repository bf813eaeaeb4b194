/** Writes the Markdown that VitePress builds: the course's pages, and pages for their source files. */
import fs from "node:fs";
import path from "node:path";
import { LANGUAGES, translate, type Language } from "../strings";
import { fileIn, findPage, PAGES, titleOf, type Page } from "./catalog";
import { contents } from "./contents";
import { withDiagrams } from "./diagrams";
import { publishedZip, REPOSITORY } from "./download";
import { exists, GENERATED, list, PUBLIC, read, ROOT, write } from "./paths";
import { codeRoute, IMAGE, linkedFile, pageRoute, prefix, sourceRoute } from "./routes";
import { sourceIn } from "./sources";

const LINK = /\]\(([^)\s]+)\)/g;
/** The line under a title that starts with a link to the other language. */
const TOP_LINE = /^\[(简体中文|English)\]\(.*(\n.+)*/m;
const NO_NEIGHBOURS = { prev: false, next: false };
const CODE_PAGE = { ...NO_NEIGHBOURS, search: false, outline: false, pageClass: "code" };

/** Our front matter comes first, so a page cannot bring settings or scripts of its own. */
function writePage(route: string, frontMatter: object, markdown: string): void {
  write(path.join(GENERATED, route), `---\n${JSON.stringify(frontMatter)}\n---\n\n${markdown}`);
}

/** The site's menus replace the bare links. A sentence, such as "Read ch04 first", stays. */
function withoutBareLinks(line: string): string {
  const parts = line.split(/\s·\s/);
  return parts.filter((part) => !/^\[[^\]]*\]\([^)]*\)$/.test(part)).join(" · ");
}

function waysToGetTheCode(language: Language): string {
  const zip = publishedZip();
  const links = [
    zip && `**[${translate(language, "downloadZip")}](${zip})**`,
    REPOSITORY && `[${translate(language, "repository")}](${REPOSITORY})`,
  ];
  return links.filter(Boolean).join(" · ");
}

async function writeCoursePage(page: Page, language: Language): Promise<void> {
  const file = fileIn(page, language);
  let markdown = await withDiagrams(read(file).replace(TOP_LINE, withoutBareLinks), language);
  if (language === "zh" && file === page.file) {
    markdown = markdown.replace(/^# .*\n/m, `$&\n> ${translate(language, "onlyInEnglish")}\n`);
  }
  if (page.group === "start") {
    markdown = markdown.replace(/^## .*\n/m, (line) => `${line}\n${waysToGetTheCode(language)}\n`);
  }
  const name = page.lesson?.name;
  const hasDemo = fs.existsSync(path.join(PUBLIC, "lessons", language, `${name}.json`));
  const entries = contents(language).flatMap((section) => section.entries);
  const frontMatter = {
    file,
    language,
    workbench: hasDemo ? name : undefined,
    ...(entries.some((entry) => entry.page.file === page.file) ? {} : NO_NEIGHBOURS),
  };
  writePage(pageRoute(page, language), frontMatter, markdown);
}

/** The fence is longer than any row of backticks in the file, so the file cannot end it. */
function codeBlock(file: string, language: Language): string {
  const text = sourceIn(file, language).trimEnd();
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((row) => row.length)) + 1);
  return `${fence}${file.endsWith(".py") ? "python" : "text"}\n${text}\n${fence}`;
}

function linkBack(page: Page, language: Language): string {
  return `[← ${titleOf(page, language)}](${pageRoute(page, language)})`;
}

function writeCodePage(page: Page, language: Language): void {
  if (!page.lesson) return;
  const { name, program, before } = page.lesson;
  const markdown = [
    `# ${translate(language, "codeOf", { name })}`,
    linkBack(page, language),
    before ? `## ${translate(language, "whatChanged")}` : "",
    `## \`${program}\``,
    codeBlock(program, language),
  ];
  const side = (file: string) => ({ file, text: sourceIn(file, language) });
  const diff = before ? { before: side(before), after: side(program) } : {};
  writePage(codeRoute(page, language), { ...CODE_PAGE, language, ...diff }, markdown.join("\n\n"));
}

/** A page for a file, or for a folder and all that is in it. `from` is a page that links to it. */
function writeSourcePages(file: string, from: Page): void {
  const isFolder = fs.statSync(path.join(ROOT, file)).isDirectory();
  const inside = isFolder ? list(file).map((name) => `${file}/${name}`) : [];
  const beside = findPage(path.posix.dirname(file));
  for (const language of LANGUAGES) {
    const links = inside.map((each) => `- [\`${each}\`](${sourceRoute(each, language)})`);
    const markdown = [
      `# \`${file}\``,
      linkBack(beside?.lesson ? beside : from, language),
      isFolder ? links.join("\n") : codeBlock(file, language),
    ];
    writePage(sourceRoute(file, language), { ...CODE_PAGE, language }, markdown.join("\n\n"));
  }
  for (const each of inside) writeSourcePages(each, from);
}

/** Each file that is linked to and is no page, with the first page that links to it. */
function linkedFiles(): Map<string, Page> {
  // A .env holds a key. A link to it, or to a file outside the repository, stays a dead link.
  const isPrivate = (file: string) => /^\.\.|(^|\/)\.env(?!\.example$)/.test(file);
  const found = new Map<string, Page>();
  for (const page of PAGES) {
    for (const from of LANGUAGES.map((language) => fileIn(page, language))) {
      for (const [, href] of read(from).matchAll(LINK)) {
        const file = linkedFile(from, href);
        if (!file || found.has(file) || findPage(file)) continue;
        if (exists(file) && !isPrivate(file)) found.set(file, page);
      }
    }
  }
  return found;
}

export async function writePages(): Promise<void> {
  for (const language of LANGUAGES) {
    const home = { layout: "page", sidebar: false, home: true, search: false, language };
    writePage(`${prefix(language)}index.md`, home, "");
    for (const page of PAGES) {
      await writeCoursePage(page, language);
      writeCodePage(page, language);
    }
  }
  for (const [file, from] of linkedFiles()) {
    if (!IMAGE.test(file)) writeSourcePages(file, from);
    else write(path.join(PUBLIC, "images", file), fs.readFileSync(path.join(ROOT, file)));
  }
}
