/** The menus and the labels of VitePress's own theme, in one language. */
import type { DefaultTheme } from "vitepress";
import { PAGES, START, titleOf, type Page } from "../generate/catalog";
import { contents, INDEX } from "../generate/contents";
import { publishedZip, REPOSITORY } from "../generate/download";
import { pageRoute } from "../generate/routes";
import { translate, type Key, type Language } from "../strings";

export interface ThemeConfig extends DefaultTheme.Config {
  /** For the home page. */
  chapters: { text: string; link: string }[];
  zip?: string;
}

function address(route: string): string {
  return route.replace(/index\.md$/, "").replace(/\.md$/, ".html");
}

/** VitePress puts a menu's text into the page as HTML. */
function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

export function themeConfig(language: Language): ThemeConfig {
  const t = (key: Key) => translate(language, key);
  const link = (page: Page) => address(pageRoute(page, language));
  const chapters = PAGES.filter((page) => page.group === "chapters");

  return {
    chapters: chapters.map((page) => ({ text: titleOf(page, language), link: link(page) })),
    zip: publishedZip(),
    nav: [
      { text: t("chapters"), link: link(chapters[0]), activeMatch: "/ch0" },
      { text: escaped(titleOf(INDEX, language)), link: link(INDEX) },
      { text: t("about"), link: link(START) },
      ...(REPOSITORY ? [{ text: t("repository"), link: REPOSITORY }] : []),
    ],
    sidebar: contents(language).map(({ title, entries }) => ({
      text: title && escaped(title),
      items: entries.map(({ text, page }) => ({ text: escaped(text), link: link(page) })),
    })),
    aside: false, // code and tables need its room
    outline: { label: t("onThisPage") },
    docFooter: { prev: t("previous"), next: t("next") },
    sidebarMenuLabel: t("menu"),
    returnToTopLabel: t("toTop"),
    langMenuLabel: t("changeLanguage"),
    skipToContentLabel: t("skipToContent"),
    darkModeSwitchLabel: t("appearance"),
    lightModeSwitchTitle: t("toLight"),
    darkModeSwitchTitle: t("toDark"),
  };
}

export function searchLabels(language: Language) {
  const t = (key: Key) => translate(language, key);
  return {
    button: { buttonText: t("search"), buttonAriaLabel: t("search") },
    modal: {
      displayDetails: t("searchDetails"),
      resetButtonTitle: t("searchClear"),
      backButtonTitle: t("close"),
      noResultsText: t("searchNothing"),
      footer: {
        selectText: t("searchOpen"),
        selectKeyAriaLabel: t("keyEnter"),
        navigateText: t("searchMove"),
        navigateUpKeyAriaLabel: t("keyUp"),
        navigateDownKeyAriaLabel: t("keyDown"),
        closeText: t("close"),
        closeKeyAriaLabel: "Esc",
      },
    },
  };
}
