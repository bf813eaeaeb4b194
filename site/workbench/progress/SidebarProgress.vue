<!-- The solved exercises of the chapters, and of each extra that the reader has begun. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../../theme/language";
import { allEdits, downloadAllWork } from "../work";
import { useProgress } from "./course";

const { t } = useLanguage();
const all = useProgress();
const lessons = computed(() => all.value.filter(({ isChapter, solved }) => isChapter || solved));
const solved = computed(() => lessons.value.reduce((sum, lesson) => sum + lesson.solved, 0));
const total = computed(() => lessons.value.reduce((sum, lesson) => sum + lesson.total, 0));
</script>

<template>
  <section class="course-progress" :aria-label="t('yourProgress')">
    <strong>{{ total ? t("exercisesSolved", { solved, total }) : t("yourProgress") }}</strong>
    <div class="lessons">
      <a v-for="lesson in lessons" :key="lesson.name" :href="lesson.link">
        <span class="dots" role="img" :aria-label="`${lesson.solved}/${lesson.total}`">
          <i v-for="n in lesson.total" :key="n" :class="{ solved: n <= lesson.solved }" />
        </span>
        {{ lesson.name }}
      </a>
    </div>
    <button v-if="solved || allEdits().length" class="wb-link" @click="downloadAllWork">
      {{ t("downloadAll") }}
    </button>
  </section>
</template>

<style scoped>
.course-progress {
  min-height: 84px;
  padding: 14px 0 8px;
  font-size: 13px;
}
.lessons {
  display: flex;
  flex-wrap: wrap;
  gap: 6px 10px;
  margin-top: 6px;
  color: var(--vp-c-text-2);
  font-size: 12px;
}
a:hover {
  color: var(--vp-c-brand-1);
}
.dots {
  display: flex;
  gap: 2px;
}
i {
  width: 8px;
  height: 8px;
  border: 1px solid var(--vp-c-text-3);
  border-radius: 50%;
}
.solved {
  border-color: var(--tool);
  background: var(--tool);
}
</style>
