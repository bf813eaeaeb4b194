/** What a browser must know to fit code, tables and diagrams on a screen. */
import type { MarkdownOptions, MarkdownRenderer } from "vitepress";

/** How far each line of code is indented. */
export const indents: NonNullable<MarkdownOptions["codeTransformers"]>[number] = {
  line(node, number) {
    const text = this.tokens[number - 1].map((token) => token.content).join("");
    node.properties.style = `--indent:${text.search(/\S|$/)}`;
  },
};

/** Each cell of a table gets the heading of its column. */
export function columnNames(md: MarkdownRenderer): void {
  md.core.ruler.push("column-names", ({ tokens }) => {
    let names: string[] = [];
    let cells = 0;
    tokens.forEach((token, index) => {
      if (token.type === "table_open") [names, cells] = [[], 0];
      if (token.type === "td_open") token.attrSet("data-column", names[cells++ % names.length]);
      if (token.type !== "th_open") return;
      names.push((tokens[index + 1].children ?? []).map(({ content }) => content).join(""));
    });
  });
}

/** A diagram's name holds its size. With room kept for it, the text stays still when it arrives. */
export function diagramSizes(md: MarkdownRenderer): void {
  md.core.ruler.push("diagram-sizes", ({ tokens }) => {
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      const size = /^\/diagrams\/\w+-(\d+)x(\d+)/.exec(token.attrGet("src") ?? "");
      if (size) token.attrs?.push(["width", size[1]], ["height", size[2]]);
    }
  });
}
