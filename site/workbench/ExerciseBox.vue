<!-- An exercise in the lesson: a program to edit and check, or a prediction to choose. -->
<script setup lang="ts">
import { computed, ref, watch } from "vue";
import { useLanguage } from "../theme/language";
import type { Bench } from "./bench";
import CheckResult from "./forms/CheckResult.vue";
import SmallIcon from "./SmallIcon.vue";
import { isSolved, markSolved, noteLesson } from "./work";

const { bench, name } = defineProps<{ bench: Bench; name: string }>();
defineEmits<{ edit: [file: string] }>();
const { t } = useLanguage();
const task = bench.lesson.tasks.find((each) => each.name === name);
const prediction = bench.lesson.predictions.find((each) => each.name === name);
const source = computed(() => (task ? bench.sourceOf(task.file) : ""));
const chosen = ref("");

function checkChoice(): void {
  const verdict = prediction?.verdicts[chosen.value];
  if (!verdict) return;
  noteLesson(bench.lesson.name);
  bench.checks.set(name, { source: "", verdict });
  if (verdict.passed) markSolved(name);
}

watch(chosen, () => bench.checks.delete(name));
const check = computed(() => bench.checks.get(name));
</script>

<template>
  <form
    class="exercise"
    :aria-label="name"
    @submit.prevent="task ? bench.check(task) : checkChoice()"
  >
    <div class="wb-row">
      <button v-if="task" type="button" class="wb-button primary" @click="$emit('edit', task.file)">
        {{ t("editFile", { file: task.file }) }}
      </button>
      <label v-for="(_, letter) in prediction?.verdicts" :key="letter" class="wb-button">
        <input v-model="chosen" type="radio" name="choice" :value="letter" required /> {{ letter }}
      </label>
      <button class="wb-button primary is-tool"><SmallIcon name="tick" /> {{ t("check") }}</button>
      <span v-if="isSolved(name)" class="wb-tag is-tool">{{ t("solved") }}</span>
    </div>
    <CheckResult v-if="check" class="result" :check="check" :source="source" />
  </form>
</template>

<style scoped>
.wb-button {
  min-height: 38px;
  font-size: 14px;
}
label {
  cursor: pointer;
}
input {
  accent-color: var(--tool);
}
.result {
  display: grid;
  gap: 4px;
  margin-top: 10px;
  padding: 8px 12px;
  border-left: 3px solid var(--colour);
  border-radius: 6px;
  background: color-mix(in srgb, var(--colour) 7%, transparent);
  font-size: 14px;
  line-height: 1.6;
}
.result :deep(strong) {
  color: var(--colour);
}
</style>
