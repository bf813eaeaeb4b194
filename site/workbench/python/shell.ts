/** ch04's shell: just-bash, on a copy of the project's files. This runs in the worker. */
import { Bash, defineCommand, type IFileSystem } from "just-bash/browser";
import type { Snapshot } from "../types";
import type { PythonCall, ShellQuestion, ShellResult } from "./protocol";

async function snapshot(fs: IFileSystem, folder: string): Promise<Snapshot> {
  const files: Snapshot = {};
  for (const path of fs.getAllPaths().filter((each) => each.startsWith(`${folder}/`))) {
    const name = path.slice(folder.length + 1);
    const { isFile, isDirectory } = await fs.lstat(path);
    if (isFile) files[name] = await fs.readFile(path, "base64");
    if (isDirectory) files[name] = null;
  }
  return files;
}

async function restore(fs: IFileSystem, folder: string, files: Snapshot): Promise<void> {
  await fs.rm(folder, { recursive: true, force: true });
  await fs.mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    if (content === null) await fs.mkdir(`${folder}/${name}`, { recursive: true });
    else await fs.writeFile(`${folder}/${name}`, content, "base64");
  }
}

/** A pipe carries bytes, as a string with one character for each. */
function decode(bytes: unknown): string {
  return new TextDecoder().decode(Uint8Array.from(String(bytes), (byte) => byte.charCodeAt(0)));
}

export async function runShell(
  { command, folder, files, timeout }: ShellQuestion,
  runPython: (call: PythonCall) => ShellResult,
): Promise<ShellResult> {
  const started = performance.now();
  const secondsLeft = () => timeout && timeout - (performance.now() - started) / 1000;
  const python = (name: string) =>
    defineCommand(name, async (words, { fs, cwd, stdin }) => {
      const before = await snapshot(fs, folder);
      const call = { words, stdin: decode(stdin), folder, cwd, files: before };
      const done = runPython({ ...call, seconds: secondsLeft() });
      await restore(fs, folder, done.files);
      return { stdout: done.stdout, stderr: done.stderr, exitCode: done.status };
    });
  const bash = new Bash({ cwd: folder, customCommands: ["python", "python3"].map(python) });
  await restore(bash.fs, folder, files);
  const signal = timeout ? AbortSignal.timeout(timeout * 1000) : undefined;
  const { stdout, stderr, exitCode } = await bash
    .exec(command, { signal, rawScript: true })
    .catch((error) => ({ stdout: "", stderr: `bash: ${error.message}\n`, exitCode: 1 }));
  const after = await snapshot(bash.fs, folder);
  const timedOut = signal?.aborted || (secondsLeft() ?? 1) <= 0;
  return { stdout, stderr, status: exitCode, files: after, timedOut };
}
