<!-- Who replies, what the program is started with, and Run. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../theme/language";
import type { Bench } from "./bench";
import ChoiceBar from "./ChoiceBar.vue";
import ArgumentsField from "./forms/ArgumentsField.vue";
import { STOPPED } from "./live";
import SmallIcon from "./SmallIcon.vue";

const REPLIES = ["script", "reader", "provider"] as const;

const { bench } = defineProps<{ bench: Bench }>();
const { t } = useLanguage();
const { lesson, state } = bench;
const choices = computed(() => REPLIES.map((value) => ({ value, text: t(value) })));
const isRunning = computed(() => state.run?.isOver === false);
</script>

<template>
  <div class="toolbar">
    <div class="row">
      <span class="label">{{ t("whoReplies") }}</span>
      <ChoiceBar
        :model-value="state.replies"
        class="replies"
        :label="t('whoReplies')"
        :choices="choices"
        @update:model-value="bench.chooseReplies"
      />
      <span class="help wb-note">{{ t(`${state.replies}Help`) }}</span>
      <slot />
    </div>
    <div class="row">
      <template v-if="state.replies === 'script'">
        <span class="wb-tag is-model">{{ t("scripted") }}</span>
        <select v-model="state.scene" class="wb-field scene" :aria-label="t('scene')">
          <option v-for="({ program, title }, index) in lesson.scenes" :key="index" :value="index">
            {{ program === lesson.name ? title : `${program}: ${title}` }}
          </option>
        </select>
      </template>
      <ArgumentsField
        v-else
        v-model="state.commandLine"
        :file="state.file"
        :commands="lesson.commands"
        @run="bench.start"
      />
      <button v-if="isRunning" class="wb-button" @click="state.run?.stop(STOPPED)">
        <SmallIcon name="stop" /> {{ t("stop") }}
      </button>
      <button v-else class="wb-button primary" @click="bench.start">
        <SmallIcon name="play" /> {{ t("run") }}
      </button>
      <button v-if="state.task" class="wb-button primary is-tool" @click="bench.check(state.task)">
        <SmallIcon name="tick" /> {{ t("check") }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.toolbar {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  padding: 10px 12px 8px;
}
.row {
  display: flex;
  gap: 8px;
  align-items: center;
}
.label {
  flex: none;
  font-weight: 600;
}
.replies {
  flex: none;
}
.help {
  flex: 1;
  line-height: 1.3;
}
.scene {
  flex: 1;
  width: 0;
}
@container workbench (width < 720px) {
  .toolbar {
    gap: 5px;
    padding: 5px 8px;
  }
  .label,
  .help {
    display: none;
  }
  .replies {
    flex: 1;
  }
}
</style>
