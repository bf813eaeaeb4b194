<!-- One lesson's workbench: four panes, at one step of a run. On a phone, one shows at a time. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../theme/language";
import { PANES, type Bench } from "./bench";
import ChoiceBar from "./ChoiceBar.vue";
import { only } from "./moment";
import CodePane from "./panes/CodePane.vue";
import FilesPane from "./panes/FilesPane.vue";
import MessagesPane from "./panes/MessagesPane.vue";
import OutputPane from "./panes/OutputPane.vue";
import ProgramActions from "./ProgramActions.vue";
import RunBar from "./RunBar.vue";
import RunDock from "./RunDock.vue";
import StepBar from "./StepBar.vue";

const { bench } = defineProps<{ bench: Bench }>();
const { t } = useLanguage();
const { lesson, state, player } = bench;
const { moment, step, last } = player;
const choices = computed(() => PANES.map((value) => ({ value, text: t(value) })));

/** A recorded scene may be of another program than the reader's. Then that program is shown. */
const other = computed(() => {
  const { start } = moment.value;
  return state.isRecorded && start?.source !== state.source ? start : undefined;
});
/** Once the code has been edited, the lines of the last run no longer fit it. */
const line = computed(() => {
  const { start, event } = moment.value;
  return other.value || start?.source === state.source ? (event?.line ?? 0) : 0;
});

/** The demo has a project of its own. Otherwise, the last step shows the project as it is now. */
const files = computed(() => {
  const isNow = state.replies !== "script" && step.value === last.value;
  return isNow ? state.project : (moment.value.files ?? lesson.sample);
});
const firstFiles = computed(() =>
  state.replies === "script" ? only(state.events, "files")[0]?.files : undefined,
);
const canResetFiles = computed(
  () => state.replies !== "script" && state.isProjectChanged && state.run?.isOver !== false,
);
</script>

<template>
  <RunBar :bench="bench"><slot /></RunBar>
  <StepBar :player="player" :class="{ editing: state.pane === 'code' }" />
  <ChoiceBar v-model="state.pane" class="pane-choice" :label="t('panes')" :choices="choices" />
  <div class="panes" :class="[`show-${state.pane}`, { 'no-run': !state.events.length }]">
    <CodePane
      :key="other ? `recorded ${other.file}` : state.file"
      class="code"
      :source="other?.source ?? state.source"
      :line="line"
      :first-line="state.task?.line ?? 0"
      :is-editable="!other"
      @edit="state.source = $event"
      @run="bench.start"
    >
      <template v-if="other">
        <strong class="wb-mono">{{ other.file }}</strong>
        <span class="wb-tag is-system">{{ t("onlyRecorded") }}</span>
      </template>
      <ProgramActions v-else :bench="bench" />
    </CodePane>
    <OutputPane class="output" :printed="moment.printed" />
    <div class="side">
      <MessagesPane class="messages" :moment="moment" />
      <RunDock :bench="bench" />
    </div>
    <FilesPane class="files" :files="files" :first="firstFiles ?? lesson.sample">
      <button v-if="canResetFiles" class="wb-link" @click="bench.resetProject">
        {{ t("resetFiles") }}
      </button>
    </FilesPane>
  </div>
</template>

<style scoped>
.pane-choice {
  display: none;
}
.panes {
  display: grid;
  flex: 1;
  grid-template:
    "code code side" minmax(0, 1fr)
    "output files side" minmax(0, 32%)
    / minmax(0, 36fr) minmax(0, 24fr) minmax(0, 40fr);
  gap: 1px;
  min-height: 0;
  background: var(--vp-c-divider);
}
.code {
  grid-area: code;
}
.output {
  grid-area: output;
}
.files {
  grid-area: files;
}
.side {
  display: flex;
  flex-direction: column;
  grid-area: side;
  min-height: 0;
}
.messages {
  flex: 1;
}
/* A file that has been opened for editing gets all the room, until it is run. */
.show-code.no-run {
  grid-template: "code" minmax(0, 1fr) "side" fit-content(45%) / minmax(0, 1fr);
}
.show-code.no-run :is(.output, .files, .messages) {
  display: none;
}
@container workbench (width >= 720px) {
  .show-code.no-run .side > .dock {
    flex: auto;
    max-height: none;
  }
}
@container workbench (width < 720px) {
  .editing {
    display: none;
  }
  .pane-choice {
    display: flex;
    border-radius: 0;
  }
  .panes {
    display: flex;
    flex-direction: column;
    gap: 0;
  }
  .side {
    display: contents;
  }
  .dock {
    order: 1;
  }
  .panes .wb-pane {
    display: none;
    flex: 1;
  }
  .panes.show-code .code,
  .panes.show-messages .messages,
  .panes.show-output .output,
  .panes.show-files .files {
    display: flex;
  }
}
</style>
