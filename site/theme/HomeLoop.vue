<!-- ch03's recorded demo, playing round and round. -->
<script setup lang="ts">
import { computed, onUnmounted, ref, useTemplateRef, watch } from "vue";
import { ACTOR_NAMES, captionOf, type Actor } from "../workbench/caption";
import { useLesson } from "../workbench/lesson";
import { follow } from "../workbench/panes/follow";
import MessageList from "../workbench/panes/MessageList.vue";
import { likesMotion, usePlayer } from "../workbench/player";
import SmallIcon from "../workbench/SmallIcon.vue";
import { useLanguage } from "./language";

/** The model and the tool each have a road to the program and one back. Together they are the loop. */
const ROADS: { from: Actor; to: Actor; path: string }[] = [
  { from: "program", to: "model", path: "M200 44Q140 2 80 42" },
  { from: "model", to: "program", path: "M80 96Q140 138 200 98" },
  { from: "program", to: "tool", path: "M260 44Q320 2 380 42" },
  { from: "tool", to: "program", path: "M380 96Q320 138 260 98" },
];
const PLACES: [Actor, number][] = [
  ["model", 58],
  ["program", 230],
  ["tool", 402],
];

const { t, language } = useLanguage();
const { lesson } = useLesson("ch03", language.value);
const events = computed(() => lesson.value?.scenes[0].events ?? []);
const { step, last, moment, isPlaying, play, pause, goTo } = usePlayer(events, { pace: 1500 });
const caption = computed(() => captionOf(moment.value));
const isWanted = ref(false);
let again: ReturnType<typeof setTimeout> | undefined;

watch(lesson, () => {
  isWanted.value = likesMotion();
  goTo(isWanted.value ? 1 : last.value);
});
watch([isWanted, isPlaying], () => {
  clearTimeout(again);
  if (!isWanted.value) pause();
  else if (!isPlaying.value) again = setTimeout(play, step.value === last.value ? 3000 : 0);
});
onUnmounted(() => clearTimeout(again));
follow(useTemplateRef("scroller"), moment);
</script>

<template>
  <figure class="home-loop workbench">
    <svg class="map" viewBox="0 10 460 120" aria-hidden="true">
      <marker
        id="tip"
        viewBox="0 0 8 8"
        refX="5"
        refY="4"
        markerWidth="5"
        markerHeight="5"
        orient="auto"
      >
        <path d="M0 0 8 4 0 8z" fill="var(--vp-c-text-3)" />
      </marker>
      <path
        v-for="{ from, to, path } in ROADS"
        :key="path"
        class="road"
        :class="[`is-${from}`, { busy: caption?.from === from && caption.to === to }]"
        :d="path"
        marker-end="url(#tip)"
      />
      <g
        v-for="[actor, x] in PLACES"
        :key="actor"
        :class="[`is-${actor}`, { busy: (caption?.to ?? caption?.from) === actor }]"
      >
        <rect :x="x - 48" y="50" width="96" height="40" rx="20" />
        <text :x="x" y="75">{{ t(ACTOR_NAMES[actor]) }}</text>
      </g>
    </svg>
    <div class="sentence">{{ caption ? t(caption.key, caption.values) : t("loading") }}</div>
    <div ref="scroller" class="wb-scroll" tabindex="0"><MessageList :moment="moment" /></div>
    <figcaption class="wb-note">
      {{ t("homeDemo") }}
      <button
        class="wb-button wb-push"
        :title="t(isWanted ? 'pause' : 'play')"
        @click="isWanted = !isWanted"
      >
        <SmallIcon :name="isWanted ? 'pause' : 'play'" />
      </button>
    </figcaption>
  </figure>
</template>

<style scoped>
.home-loop {
  display: flex;
  flex-direction: column;
  height: 540px;
  overflow: hidden;
  border: 1px solid var(--vp-c-border);
  border-radius: 16px;
  background: var(--vp-c-bg-soft);
  box-shadow: 0 18px 48px -20px #3a240a55;
  line-height: 1.5;
}
.map {
  flex: none;
  max-height: 140px;
  margin: 12px 12px 0;
}
.road {
  fill: none;
  stroke: var(--vp-c-border);
  stroke-width: 2;
}
.road.busy {
  stroke: var(--colour);
  stroke-dasharray: 7 5;
  stroke-width: 2.6;
}
rect {
  fill: color-mix(in srgb, var(--colour) 10%, var(--vp-c-bg));
  stroke: var(--colour);
  transition: fill 0.3s;
}
text {
  fill: var(--colour);
  font-size: 15px;
  font-weight: 600;
  text-anchor: middle;
  transition: fill 0.3s;
}
.busy rect {
  fill: var(--colour);
}
.busy text {
  fill: var(--on-colour);
}
.sentence {
  display: grid;
  flex: none;
  place-items: center;
  height: 52px;
  padding: 0 16px;
  font-size: 14px;
  font-weight: 500;
  text-align: center;
}
.wb-scroll {
  border-block: 1px solid var(--vp-c-divider);
  background: var(--vp-c-bg);
}
figcaption {
  display: flex;
  gap: 8px;
  align-items: center;
  padding: 6px 8px 6px 14px;
}
@media (prefers-reduced-motion: no-preference) {
  .road.busy {
    animation: travel 0.5s linear 3;
  }
}
@keyframes travel {
  to {
    stroke-dashoffset: -12;
  }
}
</style>
