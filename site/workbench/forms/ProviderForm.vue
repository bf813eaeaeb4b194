<script setup lang="ts">
import { useLanguage } from "../../theme/language";
import { providerFor } from "../provider";
import type { Sdk } from "../types";

const EXAMPLES = {
  openai: "https://api.deepseek.com",
  anthropic: "https://api.anthropic.com",
};

const { sdk } = defineProps<{ sdk: Sdk }>();
defineEmits<{ run: [] }>();
const { t } = useLanguage();
const provider = providerFor(sdk);
const plainText = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
</script>

<template>
  <form class="is-program" @submit.prevent="$emit('run')">
    <div class="fields">
      <label>
        <span>{{ t("providerUrl") }}</span>
        <input
          v-model="provider.url"
          v-bind="plainText"
          class="wb-field"
          inputmode="url"
          :placeholder="EXAMPLES[sdk]"
        />
      </label>
      <label>
        <span>{{ t("providerKey") }}</span>
        <input v-model="provider.key" v-bind="plainText" class="wb-field" type="password" />
      </label>
      <label>
        <span>{{ t("providerModel") }}</span>
        <input v-model="provider.model" v-bind="plainText" class="wb-field" />
      </label>
    </div>
    <div class="wb-note">{{ t("providerPromise") }}</div>
    <div class="actions wb-row">
      <button class="wb-button primary wb-push">{{ t("connect") }}</button>
    </div>
  </form>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 6px 10px;
  align-items: center;
  font-size: 12px;
}
label {
  display: contents;
}
</style>
