/** A place in a run, which the reader moves by hand or lets play. */
import { computed, onScopeDispose, ref, watch, type Ref } from "vue";
import { momentAfter, stepsOf } from "./moment";
import type { RunEvent } from "./types";

/** `pace` is the time of a step, in ms. With new events, it goes to their start or their end. */
export function usePlayer(
  events: Ref<RunEvent[]>,
  { pace = 2200, startsAtEnd = (): boolean => false },
) {
  const steps = computed(() => stepsOf(events.value));
  const last = computed(() => steps.value.length - 1);
  const step = ref(0);
  const isPlaying = ref(false);
  const moment = computed(() => momentAfter(events.value.slice(0, steps.value[step.value])));
  let timer: ReturnType<typeof setTimeout> | undefined;

  function goTo(wanted: number): void {
    isPlaying.value = false;
    step.value = Math.max(0, Math.min(wanted, last.value));
  }

  function play(): void {
    if (step.value >= last.value) step.value = 0;
    isPlaying.value = true;
  }

  watch(events, () => goTo(startsAtEnd() ? Infinity : 0), { flush: "sync" });
  watch([isPlaying, step], () => {
    clearTimeout(timer);
    if (step.value >= last.value) isPlaying.value = false;
    if (!isPlaying.value) return;
    // The pieces of a stream come quickly, as they would in a terminal.
    const isPiece = events.value[steps.value[step.value]]?.kind === "output";
    const isStreaming = isPiece && moment.value.event?.kind === "output";
    timer = setTimeout(() => step.value++, isStreaming ? pace / 10 : pace);
  });
  onScopeDispose(() => clearTimeout(timer));

  return { step, last, isPlaying, moment, goTo, play, pause: () => goTo(step.value) };
}

export type Player = ReturnType<typeof usePlayer>;

export function likesMotion(): boolean {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}
