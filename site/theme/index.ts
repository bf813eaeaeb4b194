import type { Theme } from "vitepress";
import { inBrowser, useData } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { defineAsyncComponent, defineComponent, h, onMounted } from "vue";
import "../workbench/controls.css";
import LessonStep from "../workbench/LessonStep.vue";
import SidebarProgress from "../workbench/progress/SidebarProgress.vue";
import { openStorage } from "../workbench/storage";
import HomePage from "./HomePage.vue";
import MissingPage from "./MissingPage.vue";
import { enlargePicturesOnTap } from "./pictures";
import { keepPlace } from "./place";
import "./style.css";

const Layout = defineComponent(() => {
  const { frontmatter, lang, page } = useData();
  const home = () => (frontmatter.value.home ? h(HomePage, { key: lang.value }) : null);
  const progress = () => h(SidebarProgress);
  onMounted(openStorage);
  const missing = () => h(MissingPage, { key: page.value.relativePath });
  const slots = { "page-top": home, "sidebar-nav-before": progress, "not-found": missing };
  return () => h(DefaultTheme.Layout, null, slots);
});

// These bring the editor with them, so a lesson's text does not wait for them.
const workbench = () => import("../workbench/LessonWorkbench.vue");
const diff = () => import("./CodeDiff.vue");

export default {
  extends: DefaultTheme,
  Layout,
  enhanceApp({ app, router }) {
    app.component("LessonStep", LessonStep);
    app.component("LessonWorkbench", defineAsyncComponent(workbench));
    app.component("CodeDiff", defineAsyncComponent(diff));
    if (!inBrowser) return;
    keepPlace(router);
    enlargePicturesOnTap();
  },
} satisfies Theme;
