<!-- Under the messages: the reader's turn, or else news about the run or the check. -->
<script setup lang="ts">
import { computed, ref, watch } from "vue";
import { useLanguage } from "../theme/language";
import type { Bench } from "./bench";
import CheckResult from "./forms/CheckResult.vue";
import ProviderForm from "./forms/ProviderForm.vue";
import ReplyForm from "./forms/ReplyForm.vue";
import RunNotice from "./forms/RunNotice.vue";
import TroubleNote from "./forms/TroubleNote.vue";
import UserForm from "./forms/UserForm.vue";
import type { ReaderReply } from "./python/protocol";
import { suggestedLine, suggestedReply } from "./suggestions";

const { bench } = defineProps<{ bench: Bench }>();
const { t } = useLanguage();
const { lesson, state } = bench;
const question = computed(() => state.run?.question);
const lastLine = ref("");

/** A check is the news until the next run starts. */
const check = computed(() => state.task && bench.checks.get(state.task.name));
const isCheckNewer = ref(true);
watch(check, () => (isCheckNewer.value = true));
watch([() => state.run, () => state.refusal], () => (isCheckNewer.value = false));

function reply(given: ReaderReply): void {
  if ("line" in given) lastLine.value = given.line;
  state.run?.answer(given);
}

function runWith(words: string): void {
  state.commandLine = words;
  bench.start();
}
</script>

<template>
  <div class="dock">
    <ReplyForm
      v-if="question?.kind === 'reply'"
      :key="state.events.length"
      v-model:is-typing="state.isTyping"
      :tools="question.tools"
      :error="question.error"
      :suggestion="suggestedReply(lesson, state.events)"
      :last-line="lastLine"
      @reply="reply"
    />
    <UserForm
      v-else-if="question"
      :key="-state.events.length"
      :events="state.events"
      :suggestion="suggestedLine(lesson, state.events)"
      @line="state.run?.answer"
    />
    <CheckResult v-else-if="check && isCheckNewer" :check="check" :source="state.source" />
    <template v-else>
      <TroubleNote v-if="state.refusal" :trouble="state.refusal" />
      <RunNotice
        v-else-if="state.run"
        :run="state.run"
        :is-scripted="state.replies === 'script'"
        @run="bench.start"
        @run-with="runWith"
      />
      <div v-else-if="state.replies === 'script' && !state.isRecorded" class="wb-note">
        {{ t("runYourEdit") }}
      </div>
      <ProviderForm
        v-if="state.replies === 'provider' && state.run?.isOver !== false"
        :sdk="lesson.sdk"
        @run="bench.start"
      />
    </template>
  </div>
</template>

<style scoped>
.dock {
  flex: none;
  max-height: 66%;
  overflow: auto;
  background: var(--vp-c-bg);
}
.dock > :deep(*) {
  --paper: color-mix(in srgb, var(--colour, var(--vp-c-bg)) 6%, var(--vp-c-bg));
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  padding: 10px 12px;
  border-top: 2px solid var(--colour, var(--vp-c-divider));
  background: var(--paper);
  font-size: 13px;
}
.dock :deep(strong) {
  color: var(--colour);
}
/* However long the form is, its buttons stay in view. */
.dock :deep(.actions) {
  position: sticky;
  bottom: 0;
  margin-block: -6px -10px;
  padding-block: 6px 10px;
  background: var(--paper);
}
</style>
