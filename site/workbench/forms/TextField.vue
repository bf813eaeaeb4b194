<!-- Enter goes on to the next field, or sends. A new line is Shift+Enter, or a phone's Enter. -->
<script setup lang="ts">
const text = defineModel<string>({ default: "" });

function onEnter(event: KeyboardEvent): void {
  // With an input method, Enter first picks the characters. Safari says so only by the code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.shiftKey || matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  const field = event.target as HTMLTextAreaElement;
  const fields = [...(field.form?.querySelectorAll("textarea") ?? [])];
  const next = fields[fields.indexOf(field) + 1];
  if (next) next.focus();
  else field.form?.requestSubmit();
}
</script>

<template>
  <textarea
    v-model="text"
    class="wb-field"
    rows="1"
    autocapitalize="off"
    autocorrect="off"
    spellcheck="false"
    @keydown.enter="onEnter"
  />
</template>
