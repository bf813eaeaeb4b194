/** Python runs in this worker, so that the page stays alive and can stop it. */
import type { PyodideAPI } from "pyodide";
import { loadPython } from "./load";
import type { Answer, Job, Outcome, PythonCall, Question, ShellQuestion } from "./protocol";
import type { ToPage, ToWorker } from "./protocol";

let python: PyodideAPI;
let canSuspend = false;
let giveAnswer: (answer: Answer) => void = () => {};

function post(message: ToPage): void {
  self.postMessage(message);
}

function runPython(call: PythonCall) {
  return JSON.parse(python.pyimport("workbench.shell").python_command(JSON.stringify(call)));
}

async function ask(question: Question | ShellQuestion): Promise<Answer> {
  if (question.kind === "shell") {
    const { runShell } = await import("./shell");
    return { kind: "shell", value: await runShell(question, runPython) };
  }
  post({ type: "question", question });
  return new Promise((resolve) => (giveAnswer = resolve));
}

/** One pass through the program, given the answers to its first questions. */
async function attempt(job: Job, answers: Answer[]): Promise<Outcome> {
  let index = 0;
  const send = (text: string) => post({ type: "event", index: index++, event: JSON.parse(text) });
  const runJob = python.pyimport("workbench.browser").run_job;
  const text = JSON.stringify({ ...job, answers });
  if (!canSuspend) return JSON.parse(runJob(text, send));
  const askInJson = async (question: string) => JSON.stringify(await ask(JSON.parse(question)));
  return JSON.parse(await runJob.callPromising(text, send, askInJson));
}

/** Only without JSPI does a pass end at a question. The class Page in browser.py explains. */
async function run(job: Job): Promise<Outcome> {
  const answers: Answer[] = [];
  for (;;) {
    const outcome = await attempt(job, answers);
    if (!outcome.question) return outcome;
    const answer = await ask(outcome.question);
    if (answer.kind === "stop") return { ...outcome, halted: "stopped" };
    answers.push(answer);
  }
}

async function handle(message: ToWorker): Promise<void> {
  if (message.type === "answer") return giveAnswer(message.answer);
  if (message.type === "run") return post({ type: "ended", outcome: await run(message.job) });
  if (message.type === "check") {
    const verdict = python.pyimport("workbench.browser").check(JSON.stringify(message.job));
    return post({ type: "checked", verdict: JSON.parse(verdict) });
  }
  const report = (fraction: number) => post({ type: "progress", fraction });
  python = await loadPython(message.base, message.sdk, report);
  python.pyimport("workbench.browser").warm_up(message.sdk);
  canSuspend = message.canSuspend;
  post({ type: "ready" });
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) =>
  handle(data).catch((error) => post({ type: "failed", reason: String(error) }));
