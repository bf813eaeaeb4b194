<!-- Says what is happening at this step, and moves to another. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../theme/language";
import { ACTOR_NAMES, captionOf } from "./caption";
import type { Player } from "./player";
import SmallIcon from "./SmallIcon.vue";

const { player } = defineProps<{ player: Player }>();
const { t } = useLanguage();
const { step, last, isPlaying, moment, goTo, play, pause } = player;
const caption = computed(() => captionOf(moment.value));
const sentence = computed(() => t(caption.value?.key ?? "stepNone", caption.value?.values));
</script>

<template>
  <div class="step-bar">
    <div class="caption" :aria-live="isPlaying ? 'off' : 'polite'">
      <span v-if="caption" class="actors">
        <span class="wb-tag" :class="`is-${caption.from}`">{{ t(ACTOR_NAMES[caption.from]) }}</span>
        <template v-if="caption.to">
          <SmallIcon name="arrow" />
          <span class="wb-tag" :class="`is-${caption.to}`">{{ t(ACTOR_NAMES[caption.to]) }}</span>
        </template>
      </span>
      <span class="sentence">{{ sentence }}</span>
    </div>
    <div v-if="last > 0" class="stepper">
      <button
        class="wb-button"
        :title="t(isPlaying ? 'pause' : 'play')"
        @click="isPlaying ? pause() : play()"
      >
        <SmallIcon :name="isPlaying ? 'pause' : 'play'" />
      </button>
      <button
        class="wb-button"
        :title="t('stepBack')"
        :aria-disabled="step === 0"
        @click="goTo(step - 1)"
      >
        <SmallIcon name="back" />
      </button>
      <button
        class="wb-button"
        :title="t('stepForward')"
        :aria-disabled="step === last"
        @click="goTo(step + 1)"
      >
        <SmallIcon name="forward" />
      </button>
      <input
        type="range"
        :max="last"
        :value="step"
        :aria-label="t('position')"
        :aria-valuetext="sentence"
        @input="goTo(($event.target as HTMLInputElement).valueAsNumber)"
      />
      <span class="count wb-note">{{ step + 1 }}/{{ last + 1 }}</span>
    </div>
  </div>
</template>

<style scoped>
.step-bar,
.caption,
.actors,
.stepper {
  display: flex;
  gap: 5px;
  align-items: center;
}
.step-bar {
  flex: none;
  gap: 0 16px;
  min-height: 52px;
  padding: 4px 12px;
  border-block: 1px solid var(--vp-c-divider);
  background: var(--vp-c-bg);
}
.caption {
  flex: 1;
  gap: 10px;
  min-width: 0;
}
.actors {
  color: var(--vp-c-text-3);
}
.sentence {
  font-weight: 500;
  line-height: 1.35;
  overflow-wrap: anywhere;
}
input {
  flex: auto;
  width: 120px;
  margin-left: 6px;
  accent-color: var(--program);
  appearance: auto;
}
.count {
  min-width: 42px;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
@container workbench (width < 720px) {
  .step-bar {
    gap: 6px;
    min-height: 60px;
    padding: 2px 8px;
    font-size: 12px;
  }
  .actors,
  .count,
  input {
    display: none;
  }
  .stepper {
    gap: 3px;
  }
}
</style>
