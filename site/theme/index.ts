import type { Theme } from "vitepress";
import { useData } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { defineAsyncComponent, defineComponent, h, onMounted } from "vue";
import "../workbench/controls.css";
import LessonStep from "../workbench/LessonStep.vue";
import SidebarProgress from "../workbench/progress/SidebarProgress.vue";
import { openStorage } from "../workbench/storage";
import HomePage from "./HomePage.vue";
import "./style.css";

const Layout = defineComponent(() => {
  const { frontmatter, lang } = useData();
  const home = () => (frontmatter.value.home ? h(HomePage, { key: lang.value }) : null);
  const progress = () => h(SidebarProgress);
  onMounted(openStorage);
  return () => h(DefaultTheme.Layout, null, { "page-top": home, "sidebar-nav-before": progress });
});

// These bring the editor with them, so a lesson's text does not wait for them.
const workbench = () => import("../workbench/LessonWorkbench.vue");
const diff = () => import("./CodeDiff.vue");
const source = () => import("./SourceFile.vue");

export default {
  extends: DefaultTheme,
  Layout,
  enhanceApp({ app }) {
    app.component("LessonStep", LessonStep);
    app.component("LessonWorkbench", defineAsyncComponent(workbench));
    app.component("CodeDiff", defineAsyncComponent(diff));
    app.component("SourceFile", defineAsyncComponent(source));
  },
} satisfies Theme;
