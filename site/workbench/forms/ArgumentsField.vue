<!-- The rest of the command line, after `python FILE`. -->
<script setup lang="ts">
import { useId } from "vue";
import { useLanguage } from "../../theme/language";

defineProps<{ file: string; commands: string[] }>();
defineEmits<{ run: [] }>();
const text = defineModel<string>({ required: true });
const { t } = useLanguage();
const list = useId();
</script>

<template>
  <form class="wb-field wb-mono" @submit.prevent="$emit('run')">
    <span>python {{ file.split("/").at(-1) }}</span>
    <input
      v-model="text"
      class="wb-mono"
      autocapitalize="off"
      autocorrect="off"
      spellcheck="false"
      :list="list"
      :aria-label="t('arguments')"
      :placeholder="t('argumentsHint')"
    />
    <datalist :id="list">
      <option v-for="command in commands.filter(Boolean)" :key="command" :value="command" />
    </datalist>
  </form>
</template>

<style scoped>
form {
  display: flex;
  flex: 1;
  width: 0;
  gap: 1ch;
  align-items: center;
  font-family: var(--vp-font-family-mono);
}
span {
  color: var(--vp-c-text-3);
  white-space: nowrap;
}
input {
  flex: 1;
  width: 0;
  font-size: inherit;
  text-overflow: ellipsis;
}
@container workbench (width < 720px) {
  span {
    display: none;
  }
}
</style>
