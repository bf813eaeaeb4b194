/** Makes Markdown that was written for a git host into pages, and keeps all of it text. */
import type { MarkdownOptions, MarkdownRenderer } from "vitepress";
import { PAGES } from "../generate/catalog";
import { linkedFile, routeOf } from "../generate/routes";
import { stepOf } from "../workbench/steps";

type State = Parameters<Parameters<MarkdownRenderer["core"]["ruler"]["push"]>[1]>[0];
type Token = State["tokens"][number];

const ALLOWED_TAG = /&lt;(\/?(?:details|summary|kbd|br))&gt;/g;

function allTokens(state: State): Token[] {
  return state.tokens.flatMap((token) => [token, ...(token.children ?? [])]);
}

/** VitePress compiles a page as Vue code. So the only tags are a few that can do nothing. */
function escapeHtml(state: State): void {
  for (const token of allTokens(state)) {
    // VitePress puts the name of a code block's language into the page as it is.
    if (token.type === "fence") token.info = token.info.trim().split(/\W/)[0];
    if (!token.type.startsWith("html_")) continue;
    const text = state.md.utils.escapeHtml(token.content.replace(/<!--.*?-->/gs, ""));
    token.content = text.replace(ALLOWED_TAG, "<$1>");
  }
}

function rewriteLinks(state: State): void {
  const { file, language } = state.env.frontmatter ?? {};
  if (!file) return;
  for (const token of allTokens(state)) {
    const attribute = token.type === "image" ? "src" : "href";
    const href = token.attrGet(attribute) ?? "";
    const target = linkedFile(file, href);
    const anchor = href.replace(/^[^#]*/, "");
    if (target) token.attrSet(attribute, routeOf(target, language, anchor) + anchor);
  }
}

/** The workbench follows a lesson's opening, and a diff follows the heading that announces it. */
function addComponents(state: State): void {
  if (state.inlineMode) return;
  const { workbench, before } = state.env.frontmatter ?? {};
  const add = (name: string, place: number) => {
    const component = new state.Token("html_block", "", 0);
    component.content = `<${name} />\n`;
    state.tokens.splice(place < 0 ? state.tokens.length : place, 0, component);
  };
  const first = (type: string) =>
    state.tokens.findIndex((token) => token.tag === "h2" && token.type === type);
  if (workbench) add("LessonWorkbench", first("heading_open"));
  if (before) add("CodeDiff", first("heading_close") + 1);
}

function stepIn({ type, info, content }: Token) {
  const lessons = type === "fence" && info === "sh" && PAGES.flatMap((page) => page.lesson ?? []);
  return lessons && stepOf(content.trim(), lessons);
}

/** In a lesson, a block that holds one of the course's commands gets a button. */
function addSteps(state: State): void {
  if (state.inlineMode || !state.env.frontmatter?.workbench) return;
  const tag = (content: string) => Object.assign(new state.Token("html_block", "", 0), { content });
  const tokens: Token[] = [];
  for (const token of state.tokens) {
    const step = stepIn(token);
    tokens.push(token);
    if (!step) continue;
    // The paragraph before an exercise's command is about the terminal too. It has three tokens.
    const hasLead = step.kind === "check" && tokens.at(-2)?.type === "paragraph_close";
    const encoded = encodeURIComponent(JSON.stringify(step));
    tokens.splice(hasLead ? -4 : -1, 0, tag(`<LessonStep encoded="${encoded}">`));
    tokens.push(tag("</LessonStep>\n"));
  }
  state.tokens = tokens;
}

export function configure(md: MarkdownRenderer): void {
  md.block.ruler.disable("snippet", true); // `<<< file` would publish any file
  md.core.ruler.after("inline", "escape-html", escapeHtml);
  md.core.ruler.push("rewrite-links", rewriteLinks);
  md.core.ruler.push("add-components", addComponents);
  md.core.ruler.push("add-steps", addSteps);
  const render = md.render.bind(md);
  md.render = (source, env) => render(source, env).replace(/\{(?=\{)/g, "&#123;"); // no {{ }}
}

export const markdown: MarkdownOptions = {
  config: configure,
  attrs: { disable: true }, // {onclick=...} would set any attribute
  theme: { light: "github-light", dark: "github-dark" },
  image: { lazyLoading: true },
  anchor: {
    // As GitHub does, so that the links to headings hold in both places.
    slugify: (text) =>
      text
        .trim()
        .toLowerCase()
        .replace(/[^\p{L}\p{N}\s_-]/gu, "")
        .replace(/\s/g, "-"),
  },
};
