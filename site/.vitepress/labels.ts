/** VitePress has no setting for these English labels, so they are replaced as the site is built. */
import type { MarkdownRenderer, Plugin } from "vitepress";
import { translate, type Key } from "../strings";

/** The component, the text in its template, and what it says instead. */
const LABELS: [string, string, Key][] = [
  ["VPNavBarMenu", "Main Navigation", "mainMenu"],
  ["VPNavBarHamburger", 'aria-label="mobile navigation"', "mainMenu"],
  ["VPNavBarExtra", 'label="extra navigation"', "languageAndTheme"],
  ["VPSidebar", "Sidebar Navigation", "menu"],
  ["VPDocFooter", "Pager", "previousAndNext"],
];

export const themeLabels: Plugin = {
  name: "theme-labels",
  enforce: "pre",
  transform(code, id) {
    const [, english, key] = LABELS.find(([name]) => id.endsWith(`/${name}.vue`)) ?? [];
    if (!english || !key) return;
    const choice = `$frontmatter.language === 'zh' ? '${translate("zh", key)}' : '${translate("en", key)}'`;
    const [attribute, value] = english.split("=");
    return code.replace(english, () => (value ? `:${attribute}="${choice}"` : `{{ ${choice} }}`));
  },
};

export function markdownLabels(md: MarkdownRenderer): void {
  const render = md.render.bind(md);
  md.render = (source, env) => {
    const html = render(source, env);
    const t = (key: Key) => translate(env?.frontmatter?.language ?? "en", key);
    return html
      .replaceAll('<button title="Copy Code"', `<button title="${t("copy")}"`)
      .replaceAll('aria-label="Permalink to ', `aria-label="${t("linkTo")} `);
  };
}
