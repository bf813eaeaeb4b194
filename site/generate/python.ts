/** The build's own Python: it records the demos, and gathers what the browser's Python needs. */
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Download, Downloads } from "../workbench/python/protocol";
import { CACHE, GENERATED, PUBLIC, ROOT, SITE, write } from "./paths";

const PINS = path.join(SITE, "python", "pins");
/** These must match the version of Pyodide in package.json. */
const FOR_PYODIDE = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"];
const PIP = ["-m", "pip", "install", "--disable-pip-version-check", "--progress-bar=off", "-q"];

function fingerprint(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

function run(program: string, words: string[], cwd = ROOT): void {
  const PYTHONPATH = [ROOT, path.join(SITE, "python")].join(path.delimiter);
  const env = {
    ...process.env,
    PYTHONPATH,
    PYTHONUTF8: "1",
    PY_COLORS: "0",
    PYTHONDONTWRITEBYTECODE: "",
  };
  execFileSync(program, words, { cwd, env, stdio: "inherit" });
}

function systemPython(): string {
  const check = ["-c", "import sys; sys.exit(sys.version_info < (3, 10))"];
  const names = process.env.PYTHON ? [process.env.PYTHON] : ["python3", "python", "py"];
  const found = names.find((name) => spawnSync(name, check).status === 0);
  if (!found) throw new Error("The build needs Python 3.10 or newer. Set PYTHON to its path.");
  return found;
}

/** The folder that `make` fills from a file of pins. It is made again only when the pins change. */
function cached(pins: string, make: (folder: string, pinsFile: string) => void): string {
  const file = path.join(PINS, pins);
  const version = fingerprint(fs.readFileSync(file, "utf-8") + FOR_PYODIDE.join());
  const folder = path.join(CACHE, `${path.parse(pins).name}-${version}`);
  if (!fs.existsSync(path.join(folder, "complete"))) {
    console.log(`Installing python/pins/${pins} ...`);
    fs.rmSync(folder, { recursive: true, force: true });
    make(folder, file);
    write(path.join(folder, "complete"), "");
  }
  return folder;
}

export function buildPython(): string {
  const inside = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
  const environment = cached("build.txt", (folder, pins) => {
    run(systemPython(), ["-m", "venv", folder]);
    run(path.join(folder, inside), [...PIP, "--no-compile", "-r", pins]);
  });
  return path.join(environment, inside);
}

function zipOfWheels(pinsName: string): string {
  const folder = cached(pinsName, (folder, pins) => {
    const target = path.join(folder, "packages");
    const exactly = [
      "--no-deps",
      "--no-compile",
      "--only-binary=:all:",
      "--ignore-requires-python",
    ];
    run(buildPython(), [...PIP, ...exactly, ...FOR_PYODIDE, "--target", target, "-r", pins]);
    // The scripts in bin/ name this machine's Python, and a browser has no use for them.
    const names = fs.readdirSync(target).filter((name) => name !== "bin");
    run(buildPython(), ["-m", "zipfile", "-c", "../packages.zip", ...names], target);
  });
  return path.join(folder, "packages.zip");
}

/** Its name changes with its content, so that a browser never keeps an old copy. */
function publish(file: string, name = path.basename(file)): Download {
  const content = fs.readFileSync(file);
  const url = `python/${fingerprint(content)}-${name.replace(/\.mjs$/, ".js")}`;
  write(path.join(PUBLIC, url), content);
  return { url, size: content.length };
}

export function recordDemos(): void {
  run(buildPython(), ["-m", "workbench.record", path.join(PUBLIC, "lessons")]);
}

export function publishPython(): void {
  const pyodide = (name: string) => publish(path.join(SITE, "node_modules", "pyodide", name));
  const wheels = (name: string) => publish(zipOfWheels(`${name}.txt`), `${name}.zip`);
  const course = path.join(GENERATED, "course.zip");
  run(buildPython(), ["-m", "workbench.pack", course]);
  const downloads: Downloads = {
    loader: pyodide("pyodide.mjs"),
    runtime: pyodide("pyodide.asm.mjs"),
    wasm: pyodide("pyodide.asm.wasm"),
    library: pyodide("python_stdlib.zip"),
    lock: pyodide("pyodide-lock.json"),
    course: publish(course),
    shared: wheels("shared"),
    sdks: { openai: wheels("openai"), anthropic: wheels("anthropic") },
  };
  write(path.join(PUBLIC, "python", "downloads.json"), JSON.stringify(downloads));
}
