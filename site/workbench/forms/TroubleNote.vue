<script setup lang="ts">
import { useLanguage } from "../../theme/language";
import type { Trouble } from "../live";

defineProps<{ trouble: Trouble }>();
const { t } = useLanguage();
</script>

<template>
  <div :class="trouble.isMild ? 'is-system' : 'is-error'" role="alert">
    <div>{{ t(trouble.key, trouble.values) }}</div>
    <div v-if="trouble.detail" class="wb-note wb-mono wb-text">{{ trouble.detail }}</div>
    <slot />
  </div>
</template>
