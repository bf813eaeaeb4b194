<!-- Above the editor: which of the reader's files it shows, and what can be done with that file. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../theme/language";
import type { Bench } from "./bench";
import { isRefused } from "./storage";
import { canUndoReset, download, editOf, resetEdit, undoReset } from "./work";

const { bench } = defineProps<{ bench: Bench }>();
const { t } = useLanguage();
const { lesson, state } = bench;
const isEdited = computed(() => editOf(state.file) !== undefined);
const nameOnDisk = computed(() =>
  state.file === lesson.file ? `my_${lesson.name}.py` : state.file.replaceAll("/", "_"),
);
</script>

<template>
  <select
    class="wb-mono"
    :value="state.file"
    :aria-label="t('yourProgram')"
    @change="bench.edit(($event.target as HTMLSelectElement).value)"
  >
    <option v-for="name in state.programs" :key="name">{{ name }}</option>
  </select>
  <span v-if="isEdited" class="wb-tag is-program">{{ t(isRefused ? "edited" : "saved") }}</span>
  <span class="wb-push" />
  <button v-if="canUndoReset(state.file)" class="wb-link" @click="undoReset(state.file)">
    {{ t("undoReset") }}
  </button>
  <button v-if="isEdited" class="wb-link" @click="resetEdit(state.file)">
    {{ t("resetCode") }}
  </button>
  <button class="wb-link" @click="download(nameOnDisk, state.source)">{{ t("download") }}</button>
</template>

<style scoped>
select {
  min-width: 0;
  background: var(--vp-c-bg);
  color: var(--vp-c-text-1);
  font-size: 12px;
  font-weight: 600;
  appearance: auto;
  text-overflow: ellipsis;
}
</style>
