<!-- Python's download, or else how long the reader has been waiting. -->
<script setup lang="ts">
import { computed, onUnmounted, ref } from "vue";
import type { Key } from "../../strings";
import { useLanguage } from "../../theme/language";
import { progress } from "../python/client";

defineProps<{ what: Key }>();
const { t } = useLanguage();
const percent = computed(() => Math.floor((progress.value ?? 0) * 100));
const seconds = ref(0);
const started = performance.now();
const timer = setInterval(
  () => (seconds.value = Math.floor((performance.now() - started) / 1000)),
  250,
);
onUnmounted(() => clearInterval(timer));
</script>

<template>
  <div class="waiting is-program">
    <template v-if="progress !== undefined">
      <strong>{{ progress < 1 ? t("downloading", { percent }) : t("starting") }}</strong>
      <progress v-if="progress < 1" :value="progress" :aria-label="t('loading')" />
      <progress v-else :aria-label="t('starting')" />
      <div class="wb-note">{{ t("loadingHelp") }}</div>
    </template>
    <strong v-else>{{ t(what) }} {{ seconds ? t("secondsWaited", { seconds }) : "" }}</strong>
  </div>
</template>

<style scoped>
progress {
  width: 100%;
  height: 6px;
  overflow: hidden;
  border: none;
  border-radius: 3px;
  background: var(--vp-c-divider);
  appearance: none;
}
progress::-webkit-progress-bar {
  background: none;
}
progress::-webkit-progress-value {
  background: var(--program);
}
progress::-moz-progress-bar {
  background: var(--program);
}
progress:indeterminate {
  background: var(--program);
  animation: pulse 0.9s infinite alternate;
}
@keyframes pulse {
  to {
    opacity: 0.3;
  }
}
</style>
