<!-- The workbench's frame. It starts inside the lesson. Opened, it stands beside it, or covers a phone. -->
<script setup lang="ts">
import { useData } from "vitepress";
import { onMounted, onUnmounted, ref, useTemplateRef, watch } from "vue";
import { useLanguage } from "../theme/language";
import { isOpen, setOpen, shown, useBench } from "./benches";
import { likesMotion } from "./player";
import { preloadOnInterest } from "./preload";
import RunStage from "./RunStage.vue";
import SmallIcon from "./SmallIcon.vue";
import { hasHeardOfRefusal, isRefused } from "./storage";

const { t } = useLanguage();
const { bench, hasFailed, load } = useBench(useData().frontmatter.value.workbench);
const place = useTemplateRef("place");
const frame = useTemplateRef("frame");
/** How much of it is on the screen, from 0 to 1. */
const inView = ref(0);
let observer: IntersectionObserver | undefined;
let hasPlayed = false;

shown.value = undefined;
isOpen.value = false;
watch(bench, () => (shown.value ??= bench.value));
preloadOnInterest(() => bench.value?.lesson.sdk);

onMounted(() => {
  const note = (all: IntersectionObserverEntry[]) =>
    (inView.value = all.at(-1)?.intersectionRatio ?? 0);
  observer = new IntersectionObserver(note, { threshold: [0, 0.02, 0.5] });
  if (place.value) observer.observe(place.value);
});
onUnmounted(() => observer?.disconnect());

// The demo plays by itself once, when the reader first sees it, and never while it is out of sight.
watch([shown, () => inView.value >= 0.5], ([seen, isSeen]) => {
  if (!seen || isOpen.value) return;
  if (!isSeen) return seen.player.pause();
  if (!hasPlayed && seen.state.isRecorded && likesMotion()) seen.player.play();
  hasPlayed = true;
});

watch(isOpen, () => isOpen.value && frame.value?.focus({ preventScroll: true }), { flush: "post" });

/** The text that the reader was at stays on the screen. */
function toggle(): void {
  const blocks = [...document.querySelectorAll(".vp-doc > div > *")];
  const anchor = blocks.find((block) => block.getBoundingClientRect().bottom > 120);
  void setOpen(!isOpen.value, anchor);
}

/** After the first click of a double click, the same place holds Stop, or the next question. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest(".toolbar button, .dock button"))
    return;
  event.preventDefault();
  event.stopPropagation();
}
</script>

<template>
  <div id="workbench" ref="place" class="workbench-place" :class="{ 'is-open': isOpen }">
    <div class="room">
      <section
        ref="frame"
        class="workbench"
        tabindex="-1"
        :aria-label="t('workbench')"
        @click.capture="dropSecondClick"
        @keydown.esc="isOpen && !$event.defaultPrevented && toggle()"
      >
        <RunStage v-if="shown" :key="shown.lesson.name" :bench="shown">
          <button
            class="wb-button"
            :title="t(isOpen ? 'backToLesson' : 'enlarge')"
            :aria-label="t(isOpen ? 'backToLesson' : 'enlarge')"
            @click="toggle"
          >
            <SmallIcon :name="isOpen ? 'close' : 'enlarge'" />
            <span v-if="isOpen" class="on-phone">{{ t("lesson") }}</span>
          </button>
        </RunStage>
        <div v-else class="alone" role="status">
          {{ t(hasFailed ? "lessonFailed" : "loading") }}
          <button v-if="hasFailed" class="wb-button" @click="load">{{ t("tryAgain") }}</button>
        </div>
      </section>
    </div>
    <div class="below wb-note">
      <span>{{ t("stepsHaveButtons") }}</span>
      <a href="code.html">{{ t("seeCode") }}</a>
    </div>
    <button v-show="inView < 0.02 && !isOpen" class="summon wb-button primary" @click="toggle">
      <SmallIcon name="enlarge" /> {{ t("workbench") }}
    </button>
    <div v-if="isRefused && !hasHeardOfRefusal" class="not-kept wb-row" role="alert">
      {{ t("notKept") }}
      <button class="wb-button wb-push" @click="hasHeardOfRefusal = true">{{ t("gotIt") }}</button>
    </div>
  </div>
</template>

<style scoped>
.workbench-place {
  margin: 28px 0 8px;
}
.room {
  height: clamp(600px, 100svh - 160px, 820px);
}
.workbench {
  container: workbench / inline-size;
  display: flex;
  flex-direction: column;
  height: 100%;
  overflow: hidden;
  border: 1px solid var(--vp-c-border);
  border-radius: 14px;
  outline: none;
  background: var(--vp-c-bg-soft);
  box-shadow: 0 10px 32px -14px #3a240a40;
  color: var(--vp-c-text-1);
  font-size: 14px;
  line-height: 1.5;
}
.is-open .room {
  height: 0;
}
.is-open .workbench {
  position: fixed;
  inset: 0;
  z-index: 70;
  height: auto;
  border-width: 0;
  border-radius: 0;
}
.alone {
  display: grid;
  gap: 12px;
  justify-items: center;
  margin: auto;
  padding: 24px;
}
.below {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 24px;
  justify-content: space-between;
  padding: 10px 4px 0;
}
.summon {
  position: fixed;
  right: 20px;
  bottom: 20px;
  z-index: 15;
  min-height: 40px;
  border-radius: 20px;
  box-shadow: 0 4px 14px #0004;
}
.not-kept {
  position: fixed;
  inset: 0 0 auto;
  z-index: 80;
  padding: 10px 16px;
  border-bottom: 2px solid var(--error);
  background: var(--vp-c-bg);
  font-size: 14px;
}
@media (max-width: 640px) {
  .room {
    height: max(560px, 100svh - 64px);
    margin-inline: -18px;
  }
}
@media (min-width: 960px) {
  .is-open .workbench {
    inset: var(--vp-nav-height) 0 0 42vw;
    z-index: 25;
    border-width: 1px 0 0 1px;
  }
  .on-phone {
    display: none;
  }
}
</style>

<!-- While the workbench is open, the lesson has the rest of the window. -->
<style>
@media (max-width: 959px) {
  html:has(.workbench-place.is-open) {
    overflow: hidden;
  }
}
@media (min-width: 960px) {
  .Layout:has(.workbench-place.is-open) :is(.VPSidebar, .VPLocalNav) {
    display: none;
  }
  .Layout:has(.workbench-place.is-open) .VPNavBar {
    background: var(--vp-c-bg);
  }
  .Layout:has(.workbench-place.is-open) #VPContent {
    padding-inline: 0 58vw;
  }
}
</style>
