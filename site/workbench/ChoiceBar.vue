<!-- A choice of one out of a few. They are radio buttons, so the arrow keys work. -->
<script setup lang="ts" generic="Value extends string">
import { useId } from "vue";

defineProps<{ label: string; choices: { value: Value; text: string }[] }>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
</script>

<template>
  <div class="choices" role="radiogroup" :aria-label="label">
    <label v-for="{ value, text } in choices" :key="value" :class="{ chosen: value === chosen }">
      <input v-model="chosen" type="radio" :name="name" :value="value" />
      {{ text }}
    </label>
  </div>
</template>

<style scoped>
.choices {
  display: flex;
  gap: 2px;
  padding: 3px;
  border-radius: 9px;
  background: color-mix(in srgb, var(--vp-c-text-1) 7%, transparent);
  font-size: 13px;
}
label {
  position: relative;
  display: grid;
  flex: auto;
  place-items: center;
  padding: 0.3em 0.8em;
  border-radius: 7px;
  color: var(--vp-c-text-2);
  font-weight: 600;
  line-height: 1.3;
  text-align: center;
}
label:hover {
  color: var(--vp-c-text-1);
}
label.chosen {
  background: var(--vp-c-bg);
  box-shadow: 0 1px 2px #0003;
  color: var(--colour, var(--program));
}
@container workbench (width < 720px) {
  label {
    padding-inline: 0.3em;
  }
}
input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  margin: 0;
  border-radius: 7px;
  appearance: none;
  cursor: pointer;
}
</style>
