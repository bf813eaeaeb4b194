/** Draws Mermaid diagrams while the site is built, so that a reader downloads only a picture. */
import { createHash } from "node:crypto";
import path from "node:path";
import mermaid from "mermaid";
import { translate, type Language } from "../strings";
import { PUBLIC, write } from "./paths";

const DIAGRAM = /^```mermaid\n(.*?)^```$/gms;
const NAMED = /^ *(?:participant|actor) (\w+) as (.+)/gm;
const ARROW = /^ *(\w+)-+>>(\w+): *(.+)/gm;
const COLOURS = {
  light: { paper: "#fffdf9", box: "#fdf0e1", edge: "#d9a066", text: "#2b2620", note: "#f1ecfd" },
  dark: { paper: "#191715", box: "#38291b", edge: "#a8703a", text: "#ebe5dc", note: "#2d2642" },
};

async function draw(code: string, theme: keyof typeof COLOURS): Promise<string> {
  const { paper, box, edge, text, note } = COLOURS[theme];
  mermaid.initialize({
    theme: "base",
    sequence: { mirrorActors: false, diagramMarginX: 8, width: 100 },
    themeVariables: {
      darkMode: theme === "dark",
      background: paper,
      edgeLabelBackground: paper,
      primaryColor: box,
      primaryBorderColor: edge,
      primaryTextColor: text,
      lineColor: text,
      noteBkgColor: note,
      noteBorderColor: note,
      noteTextColor: text,
    },
  });
  const { svg, width, height } = await mermaid.render("diagram", code);
  const hash = createHash("sha256").update(svg).digest("hex").slice(0, 12);
  const name = `/diagrams/${hash}-${Math.round(width)}x${Math.round(height)}-${theme}.svg`;
  write(path.join(PUBLIC, name), svg.replace('width="100%"', `width="${width}"`));
  return name;
}

/** For a screen reader: who sends what to whom. */
function inWords(code: string, language: Language): string {
  const names = Object.fromEntries([...code.matchAll(NAMED)].map(([, id, name]) => [id, name]));
  const arrows = [...code.matchAll(ARROW)].map(([, from, to, text]) =>
    translate(language, "diagramArrow", { from: names[from] ?? from, to: names[to] ?? to, text }),
  );
  return [translate(language, "diagram"), ...arrows].join(" ").replace(/[[\]<>]/g, " ");
}

/** Each diagram becomes two images. The style sheet shows the one that fits the theme. */
export async function withDiagrams(markdown: string, language: Language): Promise<string> {
  for (const [block, code] of markdown.matchAll(DIAGRAM)) {
    const alt = inWords(code, language);
    const images = `![${alt}](${await draw(code, "light")})![${alt}](${await draw(code, "dark")})`;
    markdown = markdown.replace(block, () => `${images}*${translate(language, "tapToEnlarge")}*`);
  }
  return markdown;
}
