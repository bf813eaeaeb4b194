<!-- A command in a lesson. The button does the same in the workbench, and the command comes second. -->
<script setup lang="ts">
import { useData, withBase } from "vitepress";
import { computed, useTemplateRef } from "vue";
import { useLanguage } from "../theme/language";
import type { Bench } from "./bench";
import { useBench } from "./benches";
import ExerciseBox from "./ExerciseBox.vue";
import SmallIcon from "./SmallIcon.vue";
import type { Step } from "./steps";

const { encoded } = defineProps<{ encoded: string }>();
const step: Step = JSON.parse(decodeURIComponent(encoded));
const { t, language } = useLanguage();
const { bench, hasFailed, open } = useBench(step.lesson);
const box = useTemplateRef("box");
const isElsewhere = useData().frontmatter.value.workbench !== step.lesson;
const label = t(`${step.kind}Step`, { file: ("file" in step && step.file) || step.lesson });

/** A browser cannot start a server, and has only some of the packages. */
const needsTerminal = computed(() => {
  const lesson = bench.value?.lesson;
  if (!lesson || step.kind === "demo" || step.kind === "changes") return false;
  if (step.kind !== "check") return !lesson.scenes[lesson.ownScene].live;
  return ![...lesson.tasks, ...lesson.predictions].some(({ name }) => name === step.exercise);
});

function setUp(loaded: Bench) {
  if (step.kind === "copy") return loaded.edit(step.file);
  if (step.kind !== "changes" && step.kind !== "check") return loaded.follow(step);
}
</script>

<template>
  <div ref="box" class="lesson-step">
    <a
      v-if="step.kind === 'changes'"
      class="wb-button primary"
      :href="withBase(`${language === 'zh' ? '/zh' : ''}/${step.folder}code.html`)"
    >
      {{ label }} <SmallIcon name="arrow" />
    </a>
    <div v-else-if="needsTerminal" class="wb-note">{{ t("onlyInTerminal") }}</div>
    <ExerciseBox
      v-else-if="step.kind === 'check' && bench"
      :bench="bench"
      :name="step.exercise"
      @edit="(file) => open(box, (loaded) => loaded.edit(file))"
    />
    <button v-else class="wb-button primary" @click="open(box, setUp)">
      <SmallIcon name="play" /> {{ label }}{{ isElsewhere ? ` (${step.lesson})` : "" }}
    </button>
    <div v-if="hasFailed" class="wb-note" role="alert">{{ t("lessonFailed") }}</div>
    <details :open="needsTerminal">
      <summary>{{ t(needsTerminal ? "theCommand" : "orInTerminal") }}</summary>
      <slot />
    </details>
  </div>
</template>

<style scoped>
.lesson-step {
  margin: 14px 0;
}
.lesson-step > .wb-button {
  max-width: 100%;
  min-height: 38px;
  color: var(--on-colour);
  font-size: 14px;
  text-decoration: none;
}
.lesson-step > details {
  margin: 0;
  padding: 0;
  border: none;
}
.lesson-step > details > summary {
  margin: 4px 0;
  color: var(--vp-c-text-2);
  font-size: 13px;
  font-weight: 400;
}
</style>
