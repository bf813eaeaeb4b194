<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from "vue";
import { useLanguage } from "../../theme/language";
import type { Snapshot } from "../types";

const LONGEST_SHOWN = 50_000; // characters of one file

/** `first` is the project before anything changed it. */
const { files, first } = defineProps<{ files: Snapshot; first: Snapshot }>();
const { t } = useLanguage();
const names = computed(() => {
  const all = { ...first, ...files };
  return Object.keys(all)
    .filter((name) => all[name] !== null)
    .sort();
});
const chosen = ref<string>();
const open = computed(() => names.value.find((name) => name === chosen.value && name in files));

function textOf(name: string): string {
  const bytes = Uint8Array.from(atob(files[name] ?? ""), (character) => character.charCodeAt(0));
  const text = new TextDecoder().decode(bytes);
  const isText = !text.includes("\0") && !text.includes("\ufffd");
  return isText && text.length <= LONGEST_SHOWN ? text.trimEnd() : t("notText");
}

// A file that has just changed opens by itself.
watch(
  () => files,
  (now, before) => {
    const isNews = (name: string) => now[name] !== before[name] && now[name] !== first[name];
    chosen.value = names.value.find(isNews) ?? chosen.value;
  },
);

const scroller = useTemplateRef("scroller");
watch(
  open,
  () => {
    const name = scroller.value?.querySelector<HTMLElement>("[aria-expanded=true]");
    if (name) scroller.value?.scrollTo(0, name.offsetTop);
  },
  { flush: "post" },
);
</script>

<template>
  <section class="wb-pane" :aria-label="t('files')">
    <header>
      <span class="title">{{ t("files") }}</span>
      <span class="wb-push" />
      <slot />
    </header>
    <div ref="scroller" class="wb-scroll">
      <div v-for="name in names" :key="name">
        <button
          class="name wb-mono"
          :aria-expanded="name === open"
          @click="chosen = name === open ? undefined : name"
        >
          <span>{{ name }}</span>
          <span v-if="!(name in files)" class="wb-tag is-error">{{ t("fileDeleted") }}</span>
          <span v-else-if="files[name] !== first[name]" class="wb-tag is-tool">
            {{ t(name in first ? "fileChanged" : "isNew") }}
          </span>
        </button>
        <div v-if="name === open" class="content wb-mono wb-text">
          {{ textOf(name) }}
        </div>
      </div>
    </div>
  </section>
</template>

<style scoped>
.title {
  color: var(--vp-c-text-1);
  font-weight: 600;
}
.wb-scroll {
  padding: 4px 0;
}
.name {
  display: flex;
  gap: 6px;
  align-items: center;
  width: 100%;
  min-height: 24px;
  padding: 0 12px;
  font-size: 12px;
  overflow-wrap: anywhere;
  text-align: left;
}
.name::before {
  color: var(--vp-c-text-3);
  content: "▸" / "";
}
.name[aria-expanded="true"]::before {
  content: "▾" / "";
}
.name:hover {
  background: var(--vp-c-bg-soft);
}
.content {
  margin: 0 8px 6px;
  padding: 6px 8px;
  border-radius: 6px;
  background: var(--vp-c-bg-soft);
  font-size: 12px;
}
</style>
