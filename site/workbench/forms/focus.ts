import { onMounted, type Ref } from "vue";

/** Moves the keyboard to a form that has appeared, unless the reader is busy somewhere else. */
export function takeFocus(form: Readonly<Ref<HTMLElement | null>>): void {
  onMounted(() => {
    const active = document.activeElement;
    const ours = ".workbench, .toolbar *, .dock *, .lesson-step > button";
    const isFree = active === document.body || active?.matches(ours);
    const isTouch = matchMedia("(pointer: coarse)").matches; // the keyboard would cover the request
    if (!isFree || isTouch) return;
    const first = form.value?.querySelector<HTMLElement>("textarea, input[type=text]");
    (first ?? form.value)?.focus({ preventScroll: true });
  });
}
