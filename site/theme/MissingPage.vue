<!-- VitePress shows this for any page that it cannot load. Only the server knows if there is one. -->
<script setup lang="ts">
import { withBase } from "vitepress";
import { onMounted, ref } from "vue";
import { useLanguage } from "./language";

const { t, language } = useLanguage();
const cause = ref<"notFound" | "notLoaded">();

async function ask(): Promise<boolean> {
  cause.value = undefined;
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => undefined);
  cause.value = response?.status === 404 ? "notFound" : "notLoaded";
  return response?.ok ?? false;
}

/** A browser remembers that a script did not arrive, so only a reload fetches it again. */
async function retry(): Promise<void> {
  if (await ask()) location.reload();
}

onMounted(ask);
</script>

<template>
  <main class="missing" aria-live="polite">
    <template v-if="cause">
      <h1>{{ t(cause) }}</h1>
      <p>{{ t(`${cause}Help`) }}</p>
      <button v-if="cause === 'notLoaded'" class="wb-button primary" @click="retry">
        {{ t("tryAgain") }}
      </button>
      <a v-else class="wb-button primary" :href="withBase(language === 'zh' ? '/zh/' : '/')">
        {{ t("toHome") }}
      </a>
    </template>
    <p v-else>{{ t("loading") }}</p>
  </main>
</template>

<style scoped>
.missing {
  display: grid;
  gap: 16px;
  justify-items: center;
  padding: 96px 24px;
  text-align: center;
}
h1 {
  font-size: 22px;
  font-weight: 700;
}
</style>
