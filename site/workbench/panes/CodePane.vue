<script setup lang="ts">
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { onMounted, onUnmounted, useTemplateRef, watch } from "vue";
import { useLanguage } from "../../theme/language";
import { pythonCode, reach, reachedLine, readOnly, wrapping } from "../editor";
import { follow } from "./follow";

const { source, line, firstLine, isEditable } = defineProps<{
  source: string;
  /** The line that the run has reached, and the one to show before there is a run. 0 is none. */
  line: number;
  firstLine: number;
  isEditable?: boolean;
}>();
const emit = defineEmits<{ edit: [source: string]; run: [] }>();
const { t } = useLanguage();
const holder = useTemplateRef("holder");
let view: EditorView | undefined;
let secondTry: ReturnType<typeof setTimeout> | undefined;

/** A phone's keyboard can insert several lines at once. Left to Chromium, that joins other lines. */
function insertLines(event: InputEvent, editor: EditorView): boolean {
  if (event.inputType !== "insertText" || !event.data?.includes("\n")) return false;
  const how = { scrollIntoView: true, userEvent: "input.paste" };
  editor.dispatch(editor.state.replaceSelection(event.data), how);
  return true;
}

function editing() {
  const run = { key: "Mod-Enter", run: () => (emit("run"), true) };
  // Esc lets Tab leave the editor. It must not close the workbench as well.
  const leave = {
    key: "Escape",
    run: (editor: EditorView) => (editor.setTabFocusMode(2000), true),
  };
  return [
    history(),
    indentOnInput(),
    bracketMatching(),
    keymap.of([run, leave, indentWithTab, ...defaultKeymap, ...historyKeymap]),
    EditorView.domEventHandlers({ beforeinput: insertLines }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      // A change that came from outside, as from another tab, must not be saved over a newer one.
      if (docChanged && state.doc.toString() !== source) emit("edit", state.doc.toString());
    }),
  ];
}

/** The browser's own search sees only the lines that the editor has drawn. */
function finding() {
  const words = { Find: t("find"), next: t("findNext"), close: t("findClose") };
  return [search({ top: true }), keymap.of(searchKeymap), EditorState.phrases.of(words)];
}

function find(): void {
  if (view) openSearchPanel(view);
}

function showSource(): void {
  if (!view || view.state.doc.toString() === source) return;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: source } });
}

/** Scrolls the editor alone, and never the page, which the reader may be reading. */
function bringIntoView(position: number): void {
  view?.requestMeasure({
    read: (editor) => editor.lineBlockAt(position),
    write({ top, bottom }, { scrollDOM }) {
      const { scrollTop, clientHeight } = scrollDOM;
      const isVisible = top > scrollTop + 20 && bottom < scrollTop + clientHeight - 20;
      if (!isVisible) scrollDOM.scrollTop = top - clientHeight / 3;
    },
  });
}

/** Twice, because the height of a wrapped line is only an estimate until it has been drawn. */
function scrollTo(position: number): void {
  bringIntoView(position);
  clearTimeout(secondTry);
  secondTry = setTimeout(() => bringIntoView(position), 80);
}

function showLine(): void {
  if (!view) return;
  const { doc } = view.state;
  const position = line > 0 && line <= doc.lines ? doc.line(line).from : null;
  view.dispatch({ effects: reach.of(position) });
  if (position !== null && !view.hasFocus) scrollTo(position);
}

onMounted(() => {
  const mode = isEditable ? editing() : readOnly;
  const extensions = [pythonCode(t("code")), wrapping, reachedLine, finding(), mode];
  view = new EditorView({ doc: source, extensions, parent: holder.value ?? undefined });
  const { doc } = view.state;
  const loop = Math.max(0, doc.toString().indexOf("def answer(")); // it talks to the model
  const anchor = firstLine ? doc.line(Math.min(firstLine, doc.lines)).from : loop;
  view.dispatch({ selection: { anchor } });
  scrollTo(anchor);
});
onUnmounted(() => {
  view?.destroy();
  view = undefined;
});
watch(() => source, showSource);
follow(holder, () => line, showLine);
</script>

<template>
  <section class="wb-pane" :aria-label="t('code')">
    <header>
      <slot />
      <button class="wb-link" @click="find">{{ t("find") }}</button>
    </header>
    <div ref="holder" class="holder" />
    <footer v-if="isEditable" class="wb-note">{{ t("editorKeys") }}</footer>
  </section>
</template>

<style scoped>
.holder {
  flex: 1;
  min-height: 0;
}
.holder :deep(.cm-editor) {
  height: 100%;
}
.holder :deep(.cm-panels) {
  background: var(--vp-c-bg-soft);
  color: inherit;
}
.holder :deep(.cm-search :is(.cm-textfield, .cm-button)) {
  border: 1px solid var(--vp-c-border);
  background: var(--vp-c-bg);
  font-size: inherit;
}
.holder :deep(.cm-search > :not([name="search"], [name="next"], [name="close"])) {
  display: none;
}
footer {
  padding: 2px 12px;
  border-top: 1px solid var(--vp-c-divider);
}
/* On a phone, almost every line would wrap. Scrolling sideways is easier to read. */
@container workbench (width < 720px) {
  .holder :deep(.cm-editor .cm-content) {
    flex-shrink: 0;
    white-space: pre;
  }
}
@media (pointer: coarse) {
  footer {
    display: none;
  }
}
</style>
