/** What the site keeps in the browser: the reader's edits and progress. site/README.md lists it. */
import { reactive, ref } from "vue";

const PREFIX = "agent-by-hand:v1:";

/** A copy of what is stored, without the prefix. If the browser stores nothing, this is all. */
export const stored = reactive(new Map<string, string>());
/** Whether the browser has refused to store something, as some do in a private window. */
export const isRefused = ref(false);
export const hasHeardOfRefusal = ref(false);

function withStorage(action: (storage: Storage) => void): void {
  try {
    action(localStorage);
  } catch {
    isRefused.value = true;
  }
}

/** With no value, the key is removed. */
export function store(key: string, value?: string): void {
  if (value === undefined) {
    stored.delete(key);
    withStorage((storage) => storage.removeItem(PREFIX + key));
  } else {
    stored.set(key, value);
    withStorage((storage) => storage.setItem(PREFIX + key, value));
  }
}

function readAll(): void {
  if (isRefused.value) return; // the copy is newer than the storage
  withStorage((storage) => {
    const ours = Object.entries(storage).filter(([key]) => key.startsWith(PREFIX));
    stored.clear();
    for (const [key, value] of ours) stored.set(key.slice(PREFIX.length), value);
  });
}

/** Readers have edits under minimal.py, which is the file that is now called main.py. */
function moveOldEdits(): void {
  for (const [key, source] of [...stored]) {
    const newKey = key.replace(/^(edit:.*\/)minimal\.py$/, "$1main.py");
    if (stored.has(newKey)) continue;
    store(newKey, source);
    if (!isRefused.value) store(key);
  }
}

export function openStorage(): void {
  readAll();
  moveOldEdits();
  // Every tab follows the others, so none of them can write over an edit that it has not shown.
  addEventListener("storage", readAll);
  addEventListener("pageshow", readAll);
}
