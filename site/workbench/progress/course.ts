/** How far the reader has come, lesson by lesson. */
import { withBase } from "vitepress";
import { computed, onMounted, shallowRef } from "vue";
import { useLanguage } from "../../theme/language";
import { fetchRecorded } from "../lesson";
import type { Course } from "../types";
import { isSolved } from "../work";

export function useProgress() {
  const { language } = useLanguage();
  const course = shallowRef<Course>([]);
  onMounted(async () => (course.value = await fetchRecorded<Course>("course").catch(() => [])));
  return computed(() =>
    course.value.map(({ name, folder, exercises }) => ({
      name,
      isChapter: !folder.startsWith("extras/"),
      link: withBase(`${language.value === "zh" ? "/zh" : ""}/${folder}/`),
      solved: exercises.filter(isSolved).length,
      total: exercises.length,
    })),
  );
}
