/** Downloads Python and its packages, and starts it. This runs in the worker. */
import type { loadPyodide, PyodideAPI } from "pyodide";
import type { Sdk } from "../types";
import type { Download, Downloads } from "./protocol";

type Progress = (fraction: number) => void;

let python: PyodideAPI | undefined;
const installed = new Set<Sdk>();
/** Kept until Python has started, so that trying again fetches only what had failed. */
const downloaded = new Map<Download["url"], Blob>();

async function fetchOk(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${response.status} ${url}`);
  return response;
}

async function downloadAll(base: string, files: Download[], report: Progress): Promise<void> {
  const missing = files.filter((file) => !downloaded.has(file.url));
  const total = missing.reduce((sum, file) => sum + file.size, 0);
  let received = 0;
  const download = async (file: Download) => {
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, next) {
        received += piece.length;
        report(Math.min(received / total, 1));
        next.enqueue(piece);
      },
    });
    const response = await fetchOk(base + file.url);
    const blob = await new Response(response.body?.pipeThrough(counter)).blob();
    if (blob.size !== file.size) throw new Error(`${blob.size} / ${file.size} B: ${file.url}`);
    downloaded.set(file.url, blob);
  };
  const results = await Promise.allSettled(missing.map(download));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

/** We give each file its type ourselves, since a static host may not know .wasm. */
function blobOf(file: Download, type = ""): Blob {
  return new Blob([downloaded.get(file.url) ?? ""], { type });
}

function importModule(file: Download) {
  return import(/* @vite-ignore */ URL.createObjectURL(blobOf(file, "text/javascript")));
}

async function install(into: PyodideAPI, wheels: Download): Promise<void> {
  const extractDir = into.runPython("import site; site.getsitepackages()[0]");
  into.unpackArchive(await blobOf(wheels).arrayBuffer(), "zip", { extractDir });
  into.runPython("import importlib; importlib.invalidate_caches()");
}

async function start(base: string, files: Downloads): Promise<PyodideAPI> {
  const load: typeof loadPyodide = (await importModule(files.loader)).loadPyodide;
  // Pyodide has an option for each of its files but the wasm, which it always fetches itself.
  const usualFetch = fetch;
  const wasm = new Response(blobOf(files.wasm, "application/wasm"));
  self.fetch = async (url, options) =>
    String(url).endsWith("pyodide.asm.wasm") ? wasm : usualFetch(url, options);
  try {
    const started = await load({
      indexURL: `${base}python/`,
      packageBaseUrl: `${base}python/`, // never its default, which is a CDN
      createPyodideModule: (await importModule(files.runtime)).default,
      stdLibURL: URL.createObjectURL(blobOf(files.library)),
      lockFileContents: await blobOf(files.lock).text(),
    });
    started.unpackArchive(await blobOf(files.course).arrayBuffer(), "zip", {
      extractDir: "/course",
    });
    started.runPython("import sys; sys.path.append('/course'); sys.dont_write_bytecode = True");
    await install(started, files.shared);
    return started;
  } finally {
    self.fetch = usualFetch;
  }
}

/** Python, with this SDK installed. What it has already is not fetched again. */
export async function loadPython(base: string, sdk: Sdk, report: Progress): Promise<PyodideAPI> {
  if (python && installed.has(sdk)) return python;
  report(0);
  const list = await fetchOk(`${base}python/downloads.json`, { cache: "no-cache" });
  const files: Downloads = await list.json();
  const { sdks, ...core } = files;
  await downloadAll(base, [...(python ? [] : Object.values(core)), sdks[sdk]], report);
  report(1);
  python ??= await start(base, files);
  await install(python, sdks[sdk]);
  installed.add(sdk);
  downloaded.clear();
  return python;
}
