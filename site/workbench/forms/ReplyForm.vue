<!-- The reader's reply as the model. agent_tutor makes the message out of it, in Python. -->
<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from "vue";
import { useLanguage } from "../../theme/language";
import type { Part } from "../cards";
import ChoiceBar from "../ChoiceBar.vue";
import type { ReaderReply, Tool } from "../python/protocol";
import { takeFocus } from "./focus";
import TextField from "./TextField.vue";

const { tools, error, lastLine } = defineProps<{
  tools: Tool[];
  /** Why the last line was not understood. */
  error: string;
  lastLine: string;
  suggestion?: Part[];
}>();
const isTyping = defineModel<boolean>("isTyping", { required: true });
const emit = defineEmits<{ reply: [reply: ReaderReply] }>();
const { t } = useLanguage();

const ways = (["callTool", "giveText", "typeIt"] as const).slice(tools.length ? 0 : 1);
const way = ref(isTyping.value ? "typeIt" : ways[0]);
const choices = computed(() => ways.map((value) => ({ value, text: t(value) })));
const toolName = ref(tools[0]?.name);
const tool = computed(() => tools.find(({ name }) => name === toolName.value));
const values = ref<Record<string, string>>({});
const text = ref("");
const line = ref(error ? lastLine : "");

function send(): void {
  if (way.value === "typeIt") return emit("reply", { line: line.value });
  if (way.value === "giveText")
    return emit("reply", { parts: [{ kind: "text", text: text.value }] });
  const given = tool.value?.fields.map(({ name }) => [name, values.value[name] ?? ""]) ?? [];
  emit("reply", { tool: toolName.value, values: Object.fromEntries(given) });
}

watch(way, () => (isTyping.value = way.value === "typeIt"));
watch(toolName, () => (values.value = {}));
takeFocus(useTemplateRef("form"));
</script>

<template>
  <form
    ref="form"
    class="is-model"
    tabindex="-1"
    :aria-label="t('youAreModel')"
    @submit.prevent="send"
  >
    <strong>{{ t("youAreModel") }}</strong>
    <ChoiceBar v-model="way" class="ways" :label="t('howToReply')" :choices="choices" />
    <div v-if="way === 'callTool'" class="fields">
      <label>
        <span>{{ t("tool") }}</span>
        <select v-model="toolName" class="wb-field wb-mono" :title="tool?.description">
          <option v-for="{ name } in tools" :key="name">{{ name }}</option>
        </select>
      </label>
      <label v-for="({ name, description, isText, isRequired }, index) in tool?.fields" :key="name">
        <span class="wb-mono">{{ name }}</span>
        <TextField
          v-model="values[name]"
          class="wb-mono"
          :required="isRequired && index === 0"
          :placeholder="isText ? description : t('jsonHint')"
        />
      </label>
    </div>
    <TextField
      v-else-if="way === 'giveText'"
      v-model="text"
      required
      :aria-label="t('yourText')"
      :placeholder="t('yourText')"
    />
    <div v-else class="line wb-row wb-mono">
      model&gt;
      <input
        v-model="line"
        type="text"
        class="wb-field"
        required
        autocapitalize="off"
        autocomplete="off"
        autocorrect="off"
        spellcheck="false"
        enterkeyhint="send"
        :aria-label="t('yourLine')"
        :placeholder="t(tools.length ? 'typeHint' : 'yourText')"
      />
    </div>
    <div v-if="error && way === 'typeIt'" class="error wb-text" role="alert">{{ error }}</div>
    <div class="actions wb-row">
      <button
        v-if="suggestion"
        type="button"
        class="wb-link"
        @click="emit('reply', { parts: suggestion })"
      >
        {{ t("suggestion") }}
      </button>
      <button class="wb-button primary wb-push">{{ t("send") }}</button>
    </div>
  </form>
</template>

<style scoped>
.ways {
  font-size: 12px;
}
.fields {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 6px 10px;
  align-items: center;
  font-size: 12px;
}
.fields label {
  display: contents;
}
.error {
  color: var(--error);
  font-size: 13px;
}
.line {
  flex-wrap: nowrap;
}
.line input {
  flex: 1;
  font-family: inherit;
}
</style>
