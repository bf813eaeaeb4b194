import path from "node:path";
import { defineConfig } from "vitepress";
import { BASE, CACHE, DIST, GENERATED, SITE } from "../generate/paths";
import { LANGUAGES, translate } from "../strings";
import { columnNames, diagramSizes, indents } from "./fit";
import { markdownLabels, themeLabels } from "./labels";
import { configure, markdown } from "./markdown";
import { searchLabels, themeConfig } from "./navigation";

/** Chinese has no spaces between words. This is sent to the browser as text, so it stands alone. */
function tokenize(text: string): string[] {
  const pieces = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(text)];
  return pieces.filter((piece) => piece.isWordLike).flatMap((piece) => piece.segment.split("."));
}

const [english, chinese] = LANGUAGES.map((language) => ({
  description: translate(language, "tagline"),
  themeConfig: themeConfig(language),
}));

export default defineConfig({
  title: "Agent by Hand",
  base: BASE,
  srcDir: GENERATED,
  outDir: DIST,
  cacheDir: path.join(CACHE, "vitepress"),
  head: [["link", { rel: "icon", href: `${BASE}logo.svg` }]],
  metaChunk: true,
  router: { prefetchLinks: false },
  ignoreDeadLinks: true, // tests/links.spec.ts checks them, and their anchors too
  markdown: {
    ...markdown,
    config: (md) => void md.use(configure).use(markdownLabels).use(columnNames).use(diagramSizes),
    codeTransformers: [indents],
  },
  locales: {
    root: { label: "English", lang: "en", ...english },
    zh: { label: "简体中文", lang: "zh-CN", ...chinese },
  },
  themeConfig: {
    logo: "/logo.svg",
    search: {
      provider: "local",
      options: {
        detailedView: true,
        miniSearch: { options: { tokenize }, searchOptions: { combineWith: "AND", fuzzy: false } },
        locales: { zh: { translations: searchLabels("zh") } },
      },
    },
  },
  vite: {
    plugins: [themeLabels],
    worker: { format: "es" },
    build: { target: "es2022", chunkSizeWarningLimit: 1500 },
    resolve: { alias: { "node:zlib": path.join(SITE, "workbench", "python", "no-zlib.ts") } },
  },
});
