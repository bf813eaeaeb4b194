<script setup lang="ts">
const SHAPES = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  arrow: "M4 12h16m-6-6 6 6-6 6",
  enlarge: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  tick: "m4 13 5 5L20 6",
  close: "M5 5l14 14M19 5 5 19",
};
defineProps<{ name: keyof typeof SHAPES }>();
</script>

<template>
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path :d="SHAPES[name]" :fill="name === 'play' || name === 'stop' ? 'currentColor' : 'none'" />
  </svg>
</template>

<style scoped>
svg {
  flex: none;
  width: 14px;
  height: 14px;
  stroke: currentColor;
  stroke-width: 2.6;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
