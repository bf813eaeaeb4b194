<!-- The last request that the program sent, and its reply. -->
<script setup lang="ts">
import { computed } from "vue";
import { useLanguage } from "../../theme/language";
import { cardOf, replyCards, systemCard } from "../cards";
import { historyOf } from "../history";
import type { Moment } from "../moment";
import MessageCard from "./MessageCard.vue";

const { moment } = defineProps<{ moment: Moment }>();
const { t } = useLanguage();
const system = computed(() => systemCard(moment.requests.at(-1)?.body));
const shown = computed(() => historyOf(moment).messages);
const reply = computed(() =>
  moment.reply ? replyCards(moment.reply.status, moment.reply.body) : [],
);
</script>

<template>
  <div class="list">
    <MessageCard v-if="system" :card="system" />
    <MessageCard
      v-for="({ message, isNew }, index) in shown"
      :key="index"
      :card="cardOf(message)"
      :is-new="isNew"
    />
    <div v-if="!shown.length" class="empty wb-note">{{ t("noRequest") }}</div>
    <div v-if="reply.length" class="divider wb-note">{{ t("replyLabel") }}</div>
    <MessageCard
      v-for="(card, index) in reply"
      :key="`reply-${index}`"
      class="reply"
      :card="card"
    />
  </div>
</template>

<style scoped>
.list {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  padding: 10px 12px;
}
.empty {
  padding: 24px;
  text-align: center;
}
.divider {
  display: flex;
  gap: 8px;
  align-items: center;
}
.divider::before,
.divider::after {
  flex: 1;
  border-top: 1px dashed var(--vp-c-border);
  content: "";
}
.list .reply {
  border-style: dashed dashed dashed solid;
}
</style>
