/** The workbenches of this visit, and the one on the page. The lesson's buttons reach it here. */
import { effectScope, nextTick, onMounted, reactive, ref, shallowRef, watch } from "vue";
import { useLanguage } from "../theme/language";
import { createBench, type Bench } from "./bench";
import { fetchRecorded } from "./lesson";
import type { Lesson } from "./types";

const benches = new Map<string, Promise<Bench>>();
const arrived = reactive(new Set<string>());

/** A step may run another lesson's program, so this is not always the page's own. */
export const shown = shallowRef<Bench>();
/** Whether the workbench has left its place in the text, to stand beside it or over it. */
export const isOpen = ref(false);

/** Opens or closes the workbench. The text moves then, but `anchor` stays where it is. */
export async function setOpen(open: boolean, anchor?: Element | null): Promise<void> {
  const top = anchor?.getBoundingClientRect().top ?? 0;
  isOpen.value = open;
  await nextTick();
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

export function useBench(name: string) {
  const language = useLanguage().language.value;
  const key = `${language}/${name}`;
  const bench = shallowRef<Bench>();
  const hasFailed = ref(false);

  async function create(): Promise<Bench> {
    const lesson = await fetchRecorded<Lesson>(key);
    arrived.add(key);
    return effectScope(true).run(() => createBench(lesson, language)) as Bench;
  }

  /** It can be called again after a failure. */
  async function load(): Promise<Bench | undefined> {
    if (!benches.has(key)) benches.set(key, create());
    bench.value = await benches.get(key)?.catch(() => void benches.delete(key));
    hasFailed.value = !bench.value;
    return bench.value;
  }

  /** Sets the workbench up with `action`, and shows it, unless `action` returns false. */
  async function open(anchor: Element | null, action: (bench: Bench) => unknown): Promise<void> {
    const loaded = await load();
    if (!loaded || action(loaded) === false) return;
    shown.value = loaded;
    await setOpen(true, anchor);
  }

  onMounted(load);
  watch(() => arrived.has(key), load); // after a failure, one more try serves every button
  return { bench, hasFailed, load, open };
}
