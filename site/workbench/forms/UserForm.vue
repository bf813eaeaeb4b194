<!-- The program has called input(): for a question, a result, or an approval. -->
<script setup lang="ts">
import { computed, ref, useTemplateRef } from "vue";
import { useLanguage } from "../../theme/language";
import { promptBefore } from "../moment";
import type { RunEvent } from "../types";
import { takeFocus } from "./focus";

const { events, suggestion } = defineProps<{ events: RunEvent[]; suggestion: string }>();
const emit = defineEmits<{ line: [line: string] }>();
const { t } = useLanguage();
const line = ref(suggestion);
const prompt = computed(() => promptBefore(events));
const isApproval = computed(() => /\[y\/n\]$/i.test(prompt.value));
const isShell = computed(() => events.findLast((event) => event.kind === "tool")?.name === "bash");

function onKey({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void {
  if (isApproval.value && /^[yn]$/i.test(key) && !repeat && !ctrlKey && !metaKey) emit("line", key);
}

const form = useTemplateRef("form");
takeFocus(form);
</script>

<template>
  <form
    ref="form"
    class="is-user"
    tabindex="-1"
    :aria-label="t('youAreUser')"
    @submit.prevent="$emit('line', line)"
    @keydown="onKey"
  >
    <strong>{{ t("youAreUser") }}</strong>
    <div class="prompt wb-mono wb-text">{{ prompt }}</div>
    <template v-if="isApproval">
      <div v-if="isShell" class="wb-note">{{ t("emulatedShell") }}</div>
      <div class="actions wb-row">
        <button type="button" class="wb-button primary" @click="$emit('line', 'y')">
          {{ t("allow") }} (y)
        </button>
        <button type="button" class="wb-button" @click="$emit('line', 'n')">
          {{ t("deny") }} (n)
        </button>
      </div>
    </template>
    <div v-else class="actions wb-row">
      <input
        v-model="line"
        type="text"
        class="wb-field"
        autocomplete="off"
        :aria-label="t('yourLine')"
        @focus="($event.target as HTMLInputElement).select()"
      />
      <button class="wb-button primary">{{ t("send") }}</button>
    </div>
  </form>
</template>

<style scoped>
.prompt {
  font-size: 12px;
}
input {
  flex: 1;
  width: 0;
}
</style>
