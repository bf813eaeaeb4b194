/** Fetches what the build has recorded: a lesson's program, demos and exercises. */
import { withBase } from "vitepress";
import { onMounted, shallowRef } from "vue";
import type { Language } from "../strings";
import type { Lesson } from "./types";

export async function fetchRecorded<Data>(name: string): Promise<Data> {
  const response = await fetch(withBase(`/lessons/${name}.json`));
  return response.json();
}

/** For the home page, which plays a demo and has no workbench. */
export function useLesson(name: string, language: Language) {
  const lesson = shallowRef<Lesson>();
  onMounted(async () => {
    lesson.value = await fetchRecorded<Lesson>(`${language}/${name}`).catch(() => undefined);
  });
  return { lesson };
}
