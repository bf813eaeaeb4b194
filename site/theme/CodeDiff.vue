<!-- A program beside the one before it. On a phone, the two are merged into one column. -->
<script setup lang="ts">
import { MergeView, unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useData } from "vitepress";
import { onMounted, onUnmounted, ref, useTemplateRef, watchPostEffect } from "vue";
import { pythonCode, readOnly, wrapping } from "../workbench/editor";
import { useLanguage } from "./language";

type Side = { file: string; text: string };

const { t } = useLanguage();
const { before, after } = useData().frontmatter.value as Record<string, Side>;
const holder = useTemplateRef("holder");
const showsAll = ref(false);
const isNarrow = ref(false);

function config({ file, text }: Side) {
  const phrases = EditorState.phrases.of({ "$ unchanged lines": t("unchangedLines") });
  return {
    doc: text,
    extensions: [pythonCode(file), readOnly, wrapping, phrases],
  };
}

function draw(parent: HTMLElement): { destroy(): void } {
  const options = { collapseUnchanged: showsAll.value ? undefined : { margin: 3, minSize: 5 } };
  if (!isNarrow.value)
    return new MergeView({ a: config(before), b: config(after), parent, ...options });
  const { doc, extensions } = config(after);
  const merged = unifiedMergeView({ original: before.text, mergeControls: false, ...options });
  return new EditorView({ doc, extensions: [extensions, merged], parent });
}

const measure = () => (isNarrow.value = innerWidth < 768);
onMounted(() => {
  measure();
  addEventListener("resize", measure);
});
onUnmounted(() => removeEventListener("resize", measure));
watchPostEffect((onCleanup) => {
  const view = holder.value && draw(holder.value);
  onCleanup(() => view?.destroy());
});
</script>

<template>
  <div class="code-diff">
    <label class="wb-row wb-note"
      ><input v-model="showsAll" type="checkbox" />{{ t("showAllLines") }}</label
    >
    <div class="frame">
      <div class="names wb-mono">
        <span class="is-error">− {{ before.file }}</span>
        <span class="is-tool">+ {{ after.file }}</span>
      </div>
      <div ref="holder" />
    </div>
  </div>
</template>

<style scoped>
label {
  margin: 12px 0;
  font-size: 14px;
}
.frame {
  overflow: hidden;
  border: 1px solid var(--vp-c-border);
  border-radius: 10px;
}
.names {
  display: flex;
  flex-wrap: wrap;
  border-bottom: 1px solid var(--vp-c-divider);
  background: var(--vp-c-bg-soft);
  font-size: 13px;
  font-weight: 600;
}
.names span {
  flex: 1 1 280px;
  padding: 6px 12px;
  color: var(--colour);
}
.frame :deep(.cm-merge-a),
.frame :deep(.cm-deletedChunk) {
  --colour: var(--error);
}
.frame :deep(.cm-merge-b) {
  --colour: var(--tool);
}
.frame :deep(.cm-editor :is(.cm-changedLine, .cm-deletedChunk)) {
  background: color-mix(in srgb, var(--colour) 10%, transparent);
}
.frame :deep(.cm-editor .cm-content :is(.cm-changedText, .cm-deletedText)) {
  background: color-mix(in srgb, var(--colour) 18%, transparent);
}
.frame :deep(.cm-editor .cm-collapsedLines) {
  background: var(--vp-c-bg-soft);
  color: var(--vp-c-text-2);
}
.frame :deep(.cm-editor .cm-collapsedLines::before),
.frame :deep(.cm-editor .cm-collapsedLines::after) {
  content: none;
}
.frame :deep(.cm-mergeViewEditor + .cm-mergeViewEditor) {
  border-left: 1px solid var(--vp-c-divider);
}
</style>
