/** The words of the site's interface: English, then Chinese. {name} is filled in. */
import { WORKBENCH_STRINGS } from "./workbench/strings";

const STRINGS = {
  // Navigation
  about: ["About and set-up", "简介与安装"],
  chapters: ["Chapters", "章节"],
  onThisPage: ["On this page", "本页目录"],
  previous: ["Previous", "上一页"],
  next: ["Next", "下一页"],
  menu: ["Menu", "目录"],
  mainMenu: ["Main menu", "主菜单"],
  languageAndTheme: ["Language and theme", "语言和主题"],
  previousAndNext: ["Previous and next page", "上一页和下一页"],
  linkTo: ["Link to", "链接到"],
  copy: ["Copy", "复制"],
  toTop: ["Back to the top", "回到顶部"],
  changeLanguage: ["Change the language", "切换语言"],
  skipToContent: ["Skip to the content", "跳到正文"],
  appearance: ["Appearance", "外观"],
  toLight: ["Switch to the light theme", "切换到浅色主题"],
  toDark: ["Switch to the dark theme", "切换到深色主题"],
  notFound: ["There is no such page", "没有这个页面"],
  notFoundHelp: ["Try the search, or start from the home page.", "可以试试搜索，或者回到首页。"],
  notLoaded: ["The page could not be downloaded", "页面没能下载下来"],
  notLoadedHelp: ["Check your connection, and try again.", "请检查网络，然后重试。"],
  toHome: ["Home page", "回到首页"],
  search: ["Search", "搜索"],
  searchDetails: ["Show details", "显示详情"],
  searchClear: ["Clear", "清空"],
  searchNothing: ["No results for", "没有找到"],
  searchOpen: ["to open", "打开"],
  searchMove: ["to move", "选择"],
  keyEnter: ["Enter", "回车键"],
  keyUp: ["Up arrow", "向上键"],
  keyDown: ["Down arrow", "向下键"],
  close: ["Close", "关闭"],
  onlyInEnglish: ["This page is only in English.", "这一页只有英文版。"],
  diagram: ["A diagram.", "示意图。"],
  diagramArrow: ["{from} to {to}: {text};", "{from}发给{to}：{text}；"],
  tapToEnlarge: ["Tap the picture to change its size.", "点一下图片，可以放大或缩小。"],
  downloadZip: ["Download the course (ZIP)", "下载教程（ZIP）"],
  repository: ["Repository", "代码仓库"],

  // The home page
  headline: ["An agent is a loop.", "Agent 就是一个循环。"],
  headlineEnd: ["Build it by hand.", "亲手把它写出来。"],
  tagline: [
    "Learn how a language model calls tools, in five short Python programs. They run right here, and you can be the model.",
    "用五个短小的 Python 程序，弄懂大模型怎样调用工具。程序就在网页里运行，你还可以亲自当一回模型。",
  ],
  startCourse: ["Start with ch00", "从 ch00 开始"],
  runAtHome: ["Run it on your computer", "在自己的电脑上运行"],
  needsNothing: ["No API key, no sign-up, nothing to install.", "不用密钥，不用注册，不用安装。"],
  homeDemo: [
    "A recorded run of ch03. The replies are scripted.",
    "ch03 的一次运行。回复来自脚本。",
  ],
  fiveChapters: ["Five chapters, one new idea in each", "一共五章，每章只加一个新想法"],
  threeWays: ["In every chapter, you choose who replies", "每一章里，谁来回复由你选"],

  // The code pages
  codeOf: ["The code of {name}", "{name} 的代码"],
  whatChanged: ["What has changed", "改了什么"],
  unchangedLines: ["$ unchanged lines", "$ 行没有改动"],
  showAllLines: ["Show the unchanged lines too", "同时显示没有改动的行"],
  seeCode: ["The whole file, and what has changed", "完整代码与改动"],

  ...WORKBENCH_STRINGS,
} satisfies Record<string, [string, string]>;

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];
export type Key = keyof typeof STRINGS;
export type Values = Record<string, string | number>;

export function translate(language: Language, key: Key, values: Values = {}): string {
  const text = STRINGS[key][LANGUAGES.indexOf(language)];
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
