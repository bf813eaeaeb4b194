/** The reader's work: edited programs and solved exercises. */
import { store, stored } from "./storage";

function storedUnder(kind: string): [string, string][] {
  const entries = [...stored].filter(([key]) => key.startsWith(`${kind}:`));
  return entries.map(([key, value]) => [key.slice(kind.length + 1), value]);
}

export function editOf(file: string): string | undefined {
  return stored.get(`edit:${file}`);
}

/** Each edited file's name and text. */
export function allEdits(): [string, string][] {
  return storedUnder("edit");
}

/** With no source, the file is the original again. */
export function saveEdit(file: string, source?: string): void {
  store(`edit:${file}`, source);
}

export function resetEdit(file: string): void {
  store(`undo:${file}`, editOf(file));
  saveEdit(file);
}

export function canUndoReset(file: string): boolean {
  return stored.has(`undo:${file}`);
}

/** What has been typed since the reset changes places with it, so that nothing is lost. */
export function undoReset(file: string): void {
  const before = stored.get(`undo:${file}`);
  store(`undo:${file}`, editOf(file));
  saveEdit(file, before);
}

export function isSolved(exercise: string): boolean {
  return stored.has(`solved:${exercise}`);
}

export function markSolved(exercise: string): void {
  store(`solved:${exercise}`, "1");
}

/** The lesson in which the reader last did something. */
export function lastLesson(): string | undefined {
  return stored.get("lesson");
}

export function noteLesson(name: string): void {
  store("lesson", name);
}

export function download(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

/** Every edited file, each edit that a reset has put aside, and the list of solved exercises. */
export async function downloadAllWork(): Promise<void> {
  const { strToU8, zipSync } = await import("fflate");
  const solved = storedUnder("solved").map(([exercise]) => `${exercise}\n`);
  const files = [
    ...allEdits(),
    ...storedUnder("undo").map(([file, source]) => [`before-reset/${file}`, source]),
    ["solved.txt", solved.sort().join("")],
  ];
  const zip = zipSync(Object.fromEntries(files.map(([name, text]) => [name, strToU8(text)])));
  download("my-agent-by-hand.zip", new Uint8Array(zip));
}
