<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from "vue";
import { useLanguage } from "../../theme/language";
import { toolsIn } from "../cards";
import type { Moment } from "../moment";
import { follow } from "./follow";
import MessageList from "./MessageList.vue";

const { moment } = defineProps<{ moment: Moment }>();
const { t } = useLanguage();
const isRaw = ref(false);
const request = computed(() => moment.requests.at(-1));
const tools = computed(() => toolsIn(request.value?.body).join(", ") || t("noTools"));

function pretty(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

// The list shows its end, where the news is. The JSON is read from its start.
const scroller = useTemplateRef("scroller");
follow(
  scroller,
  () => moment,
  (pane) => {
    if (!isRaw.value) pane.scrollTop = pane.scrollHeight;
  },
);
watch(isRaw, () => scroller.value?.scrollTo(0, isRaw.value ? 0 : scroller.value.scrollHeight), {
  flush: "post",
});
</script>

<template>
  <section class="wb-pane" :aria-label="t('messages')">
    <header>
      <span class="name">
        {{ request ? t("requestNumber", { number: moment.requests.length }) : t("messages") }}
      </span>
      <span v-if="request?.tool" class="wb-tag is-tool">
        {{ t("insideTool", { tool: request.tool }) }}
      </span>
      <span v-if="request" class="tools" :title="tools">{{ t("toolsOffered") }} {{ tools }}</span>
      <label class="raw-switch wb-push"
        ><input v-model="isRaw" type="checkbox" />{{ t("rawJson") }}</label
      >
    </header>
    <div ref="scroller" class="wb-scroll" tabindex="0">
      <MessageList v-if="!isRaw" :moment="moment" />
      <div v-else-if="request" class="raw wb-mono">
        <strong class="is-program">POST {{ request.path }}</strong>
        <div class="wb-text">{{ pretty(request.body) }}</div>
        <template v-if="moment.reply">
          <strong class="is-model">{{ t("replyLabel") }} · HTTP {{ moment.reply.status }}</strong>
          <div class="wb-text">
            {{ moment.reply.body === null ? t("stepStream") : pretty(moment.reply.body) }}
          </div>
        </template>
      </div>
      <div v-else class="raw wb-note">{{ t("noRequest") }}</div>
    </div>
  </section>
</template>

<style scoped>
.name {
  color: var(--vp-c-text-1);
  font-weight: 600;
}
.tools {
  overflow: hidden;
  text-overflow: ellipsis;
}
.raw-switch {
  display: flex;
  gap: 5px;
  align-items: center;
  height: 100%;
  cursor: pointer;
}
input {
  accent-color: var(--program);
}
.raw {
  display: grid;
  gap: 8px;
  padding: 10px 12px;
  font-size: 12px;
}
strong {
  color: var(--colour);
}
</style>
