<script setup lang="ts">
import { useData, withBase } from "vitepress";
import { computed } from "vue";
import type { ThemeConfig } from "../.vitepress/navigation";
import ContinueLink from "../workbench/progress/ContinueLink.vue";
import SmallIcon from "../workbench/SmallIcon.vue";
import HomeLoop from "./HomeLoop.vue";
import { useLanguage } from "./language";

const MODES = { script: "user", reader: "model", provider: "tool" } as const;

const { t } = useLanguage();
const { theme } = useData<ThemeConfig>();
const chapters = computed(() =>
  theme.value.chapters.map(({ text, link }) => ({
    name: text.slice(0, 4),
    title: text.slice(5).trim(),
    link: withBase(link),
  })),
);
</script>

<template>
  <main class="home">
    <section class="hero">
      <div>
        <h1>
          {{ t("headline") }} <span>{{ t("headlineEnd") }}</span>
        </h1>
        <p class="tagline">{{ t("tagline") }}</p>
        <div class="wb-row">
          <ContinueLink>
            <a class="wb-button primary" :href="chapters[0].link">
              {{ t("startCourse") }} <SmallIcon name="arrow" />
            </a>
          </ContinueLink>
          <a class="wb-button" href="start.html">{{ t("runAtHome") }}</a>
        </div>
        <p class="needs">{{ t("needsNothing") }}</p>
        <p v-if="theme.zip" class="needs">
          <a :href="withBase(theme.zip)" download>{{ t("downloadZip") }}</a>
        </p>
      </div>
      <HomeLoop />
    </section>

    <h2>{{ t("fiveChapters") }}</h2>
    <div class="tiles">
      <a v-for="{ name, title, link } in chapters" :key="name" class="chapter" :href="link">
        <span class="wb-mono">{{ name }}</span>
        {{ title }}
      </a>
    </div>

    <h2>{{ t("threeWays") }}</h2>
    <div class="tiles">
      <div v-for="(actor, mode) in MODES" :key="mode" class="mode" :class="`is-${actor}`">
        <h3>{{ t(mode) }}</h3>
        <p>{{ t(`${mode}Help`) }}</p>
      </div>
    </div>
  </main>
</template>

<style scoped>
.home {
  max-width: 1180px;
  margin: 0 auto;
  padding: 0 24px 96px;
}
.hero {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr));
  gap: 36px 64px;
  align-items: center;
  padding-top: clamp(28px, 5vw, 56px);
}
h1 {
  font-size: clamp(30px, 4.2vw, 52px);
  font-weight: 800;
  line-height: 1.18;
  letter-spacing: -0.02em;
}
/* Chinese may break between any two characters, even inside a word. */
h1:lang(zh) {
  font-size: clamp(28px, 3.6vw, 50px);
  word-break: keep-all;
}
h1 span {
  display: block;
  color: var(--vp-c-brand-1);
}
.tagline {
  margin: 20px 0 28px;
  color: var(--vp-c-text-2);
  font-size: 18px;
  line-height: 1.65;
}
.hero .wb-row a {
  min-height: 46px;
  padding: 0 clamp(14px, 2vw, 20px);
  border-radius: 10px;
  font-size: 15px;
}
.needs {
  margin-top: 14px;
  color: var(--vp-c-text-2);
  font-size: 14px;
}
.needs a {
  color: var(--vp-c-brand-1);
  text-decoration: underline;
}
h2 {
  margin: 64px 0 20px;
  font-size: 22px;
  font-weight: 700;
  line-height: 1.3;
}
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(190px, 1fr));
  gap: 14px;
}
.chapter {
  padding: 16px 18px 18px;
  border: 1px solid var(--vp-c-divider);
  border-radius: 12px;
  background: var(--vp-c-bg-soft);
  font-weight: 600;
}
.chapter:hover {
  border-color: var(--vp-c-brand-1);
}
.chapter span {
  display: block;
  margin-bottom: 4px;
  color: var(--vp-c-brand-1);
  font-size: 13px;
}
.mode {
  padding: 2px 16px;
  border-left: 3px solid var(--colour);
}
.mode h3 {
  font-weight: 600;
}
.mode p {
  color: var(--vp-c-text-2);
  font-size: 14px;
}
</style>
