<!-- An exercise's verdict. `source` is the reader's code as it is now. -->
<script setup lang="ts">
import { useLanguage } from "../../theme/language";
import type { Check } from "../bench";
import CodeSpans from "./CodeSpans.vue";
import PleaseWait from "./PleaseWait.vue";
import TroubleNote from "./TroubleNote.vue";

const PARTS = ["expected", "happened", "advice"] as const;

defineProps<{ check: Check; source: string }>();
const { t } = useLanguage();
</script>

<template>
  <TroubleNote v-if="check.trouble" :trouble="check.trouble" />
  <PleaseWait v-else-if="!check.verdict" what="checking" />
  <div v-else class="verdict" :class="check.verdict.passed ? 'is-tool' : 'is-error'" role="status">
    <strong>{{ t(check.verdict.passed ? "right" : "notYet") }}</strong>
    <template v-if="check.verdict.passed">
      <CodeSpans v-if="check.verdict.note" :text="check.verdict.note" />
      <CodeSpans :text="check.verdict.explanation" />
    </template>
    <template v-else>
      <CodeSpans v-for="part in PARTS" :key="part" :class="part" :text="check.verdict[part]">
        <b>{{ t(part) }}</b>
      </CodeSpans>
    </template>
    <details v-if="check.verdict.screen">
      <summary>{{ t("screen") }}</summary>
      <div class="wb-note wb-mono wb-text">{{ check.verdict.screen }}</div>
    </details>
    <div v-if="check.source !== source" class="wb-note">{{ t("changedSinceCheck") }}</div>
  </div>
</template>
