<!-- The home page's main button. Its slot is for a reader who has not started yet. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../../theme/language";
import SmallIcon from "../SmallIcon.vue";
import { lastLesson } from "../work";
import { useProgress } from "./course";

const { t } = useLanguage();
const lessons = useProgress();

/** Where the reader last worked or, if all is solved there, the next lesson with something to do. */
const next = computed(() => {
  const last = lessons.value.findIndex(({ name }) => name === lastLesson());
  if (last < 0) return undefined;
  return (
    lessons.value.slice(last).find(({ solved, total }) => solved < total) ?? lessons.value[last]
  );
});
</script>

<template>
  <a v-if="next" class="wb-button primary" :href="next.link">
    {{ t("continueWith", { name: next.name }) }} <SmallIcon name="arrow" />
  </a>
  <slot v-else />
</template>
