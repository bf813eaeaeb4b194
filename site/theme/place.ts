/** Keeps the reader's place: after a reload, Back, a change of language, or a link to a heading. */
import type { Router } from "vitepress";
import { nextTick } from "vue";

/** The number of a heading, and how far it is from there to the next one. Both languages agree. */
type Place = [heading: number, fraction: number];

/** Where VitePress puts a heading that a link names, in pixels from the top of the window. */
const READING_LINE = 134;
const READER_MOVES = ["wheel", "touchstart", "pointerdown", "keydown"];

function headings(): Element[] {
  return [...document.querySelectorAll(".vp-doc > div > :is(h1, h2, h3)")];
}

/** The position of each heading in the page, and then of the page's end. */
function edges(): number[] {
  const tops = headings().map((heading) => heading.getBoundingClientRect().top + scrollY);
  return [...tops, document.documentElement.scrollHeight];
}

function currentPlace(): Place | undefined {
  const [all, y] = [edges(), scrollY + READING_LINE];
  const heading = all.findLastIndex((top) => top <= y + 1);
  if (heading < 0 || !scrollY) return undefined;
  return [heading, (y - all[heading]) / (all[heading + 1] - all[heading])];
}

function linkedPlace(): Place | undefined {
  const heading = headings().findIndex(({ id }) => `#${encodeURI(id)}` === location.hash);
  return heading < 0 ? undefined : [heading, 0];
}

let release = () => {};

/** The workbench and the pictures arrive after the text, and would push the place away. */
function hold(place: Place | undefined): void {
  release();
  if (!place) return;
  const [heading, fraction] = place;
  const observer = new ResizeObserver(() => {
    const [top, end] = edges().slice(heading);
    if (end) scrollTo(0, top + fraction * (end - top) - READING_LINE);
  });
  observer.observe(document.body);
  const timer = setTimeout(() => observer.disconnect(), 10_000); // a scroll bar may send no event
  release = () => {
    observer.disconnect();
    clearTimeout(timer);
  };
}

function withoutLanguage(address: string): string {
  return new URL(address, location.href).pathname.replace("/zh/", "/");
}

export function keepPlace(router: Router): void {
  const reloaded: Place | undefined = history.state?.place;
  let carried: Place | undefined;
  const left = new Map<string, Place | undefined>();
  let saving: ReturnType<typeof setTimeout> | undefined;
  let hasStarted = false;

  for (const move of READER_MOVES) addEventListener(move, () => release(), { passive: true });
  addEventListener("scroll", () => {
    const save = () => history.replaceState({ ...history.state, place: currentPlace() }, "");
    clearTimeout(saving);
    saving = setTimeout(save, 150);
  });

  router.onBeforeRouteChange = (to) => {
    if (!hasStarted) return;
    release();
    left.set(location.href, currentPlace());
    if (withoutLanguage(to) === withoutLanguage(location.href)) carried = currentPlace();
  };
  // VitePress is about to scroll to the top. On a slow connection, the reader has begun to read.
  router.onAfterPageLoad = () => {
    if (!hasStarted) carried = reloaded ?? linkedPlace() ?? currentPlace();
  };
  router.onAfterRouteChange = async () => {
    await nextTick();
    // The link to the other language still has this language's anchor.
    if (hasStarted && carried) history.replaceState({}, "", location.pathname);
    const isBack = history.state?.scrollPosition !== undefined; // VitePress notes it on leaving
    hold(carried ?? (isBack ? left.get(location.href) : linkedPlace()));
    carried = undefined;
    hasStarted = true;
  };
}
