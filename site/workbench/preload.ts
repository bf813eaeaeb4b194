/** Loads Python while the reader reads, so that the first run or check need not wait for it. */
import { onMounted, onUnmounted } from "vue";
import * as python from "./python/client";
import type { Sdk } from "./types";

interface Connection {
  saveData?: boolean;
  type?: string;
  effectiveType?: string;
}

const SIGNS_OF_INTEREST = ["wheel", "touchmove", "pointerdown", "keydown"];

/** A phone that does not say what its connection is may well be on mobile data. */
function mayBeMetered(): boolean {
  const { connection = {} } = navigator as { connection?: Connection };
  if (connection.saveData || /2g|3g/.test(connection.effectiveType ?? "")) return true;
  if (connection.type) return !["wifi", "ethernet"].includes(connection.type);
  return matchMedia("(pointer: coarse)").matches;
}

/** `sdk` gives nothing while the lesson has not arrived. */
export function preloadOnInterest(sdk: () => Sdk | undefined): void {
  const listening = new AbortController();

  function onInterest(): void {
    const wanted = sdk();
    if (!wanted || mayBeMetered()) return;
    listening.abort();
    python.preload(wanted);
  }

  onMounted(() => {
    const options = { passive: true, signal: listening.signal };
    for (const sign of SIGNS_OF_INTEREST) addEventListener(sign, onInterest, options);
  });
  onUnmounted(() => listening.abort());
}
