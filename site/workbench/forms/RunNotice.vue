<!-- While nothing is asked of the reader: what the run waits for, or how it has ended. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../../theme/language";
import type { Run } from "../live";
import { lastWords, only } from "../moment";
import PleaseWait from "./PleaseWait.vue";
import TroubleNote from "./TroubleNote.vue";

const { run, isScripted } = defineProps<{ run: Run; isScripted: boolean }>();
defineEmits<{ run: []; runWith: [words: string] }>();
const { t } = useLanguage();
const exit = computed(() => only(run.events, "exit").at(-1));
const problems = computed(() => [
  ...only(run.events, "mismatch").map(({ text }) => text),
  ...(exit.value?.problems ?? []),
]);
const isRequestOut = computed(() => run.events.at(-1)?.kind === "request");

/** The support agent ends by naming the two commands that go on with the refund. */
const decisions = computed(() => {
  const named = isScripted ? [] : lastWords(run.events).matchAll(/--(approve|deny) \d+-\d+/g);
  return [...named].map(([words, name]) => ({ words, name: name as "approve" | "deny" }));
});
</script>

<template>
  <PleaseWait
    v-if="!run.isOver"
    :key="run.events.length"
    :what="isRequestOut ? 'waitingForReply' : 'running'"
  />
  <TroubleNote v-else-if="run.trouble" :trouble="run.trouble">
    <div v-if="run.trouble.key === 'loadFailed'">
      <button class="wb-button" @click="$emit('run')">{{ t("tryAgain") }}</button>
    </div>
  </TroubleNote>
  <div v-else-if="exit?.error" class="is-error" role="alert">
    <strong>{{
      t(exit.line ? "stepCrashed" : "stepFailed", { line: exit.line, status: 1 })
    }}</strong>
    <div class="problem wb-mono wb-text">{{ exit.error }}</div>
  </div>
  <div v-else-if="problems.length" class="is-program" role="alert">
    <strong>{{ t("scriptProblems") }}</strong>
    <div v-for="problem in problems" :key="problem" class="problem wb-mono wb-text">
      {{ problem }}
    </div>
    <div class="wb-note">{{ t("scriptProblemsHelp") }}</div>
  </div>
  <div v-else-if="decisions.length" class="ended is-user" role="status">
    <strong>{{ t("youAreStaff") }}</strong>
    <div class="problem wb-mono wb-text">{{ lastWords(run.events) }}</div>
    <div class="actions wb-row">
      <button
        v-for="{ words, name } in decisions"
        :key="words"
        class="wb-button"
        @click="$emit('runWith', words)"
      >
        {{ t(name) }}
      </button>
    </div>
  </div>
  <div v-else-if="exit" class="ended" :class="exit.status ? 'is-error' : 'is-tool'" role="status">
    <div class="wb-row">
      <strong>{{ t(exit.status ? "stepFailed" : "stepEnd", { status: exit.status }) }}</strong>
      <button class="wb-button wb-push" @click="$emit('run')">{{ t("runAgain") }}</button>
    </div>
    <div v-if="exit.status" class="problem wb-mono wb-text">{{ lastWords(run.events) }}</div>
  </div>
</template>

<style scoped>
.problem {
  font-size: 12px;
}
</style>
