<!-- Plain text in which `this` is code. It may quote the reader's program, so it is never HTML. -->
<script setup lang="ts">
defineProps<{ text: string }>();
</script>

<template>
  <div class="spans">
    <slot />
    <template v-for="(piece, index) in text.split(/`([^`]+)`/)" :key="index">
      <code v-if="index % 2">{{ piece }}</code>
      <template v-else>{{ piece }}</template>
    </template>
  </div>
</template>

<style scoped>
.spans {
  overflow-wrap: anywhere;
}
</style>
