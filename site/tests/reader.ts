/** What a reader does on the site, for the tests and the benchmark. */
import type { Page } from "@playwright/test";
import { PAGES } from "../generate/catalog";
import { pageRoute } from "../generate/routes";
import { translate, type Key, type Language, type Values } from "../strings";

/** In ms. On a busy machine, it takes much longer than anything else that a test waits for. */
export const PYTHON_START = 400_000;

export class Reader {
  language: Language = "en";
  /** What the page has asked before doing something, and what the reader answers. */
  asked: string[] = [];
  agrees = true;

  constructor(
    readonly page: Page,
    readonly site: string,
  ) {
    page.on("dialog", (dialog) => {
      this.asked.push(dialog.message());
      void (this.agrees ? dialog.accept() : dialog.dismiss());
    });
  }

  t = (key: Key, values?: Values) => translate(this.language, key, values);
  button = (key: Key) => this.bench.getByRole("button", { name: this.t(key), exact: true });
  field = (key: Key) => this.bench.getByLabel(this.t(key), { exact: true });
  pane = (key: Key) => this.bench.getByRole("region", { name: this.t(key), exact: true });
  choose = (key: Key) => this.bench.getByRole("radio", { name: this.t(key), exact: true }).check();

  get bench() {
    return this.page.locator(".workbench");
  }
  get dock() {
    return this.bench.locator(".dock");
  }
  get output() {
    return this.bench.locator(".terminal .wb-scroll");
  }
  get editor() {
    return this.bench.locator(".cm-content");
  }
  get lastResult() {
    return this.bench.locator(".card.is-tool").last();
  }

  /** After the first page it follows links, as a reader does. That keeps Python alive. */
  async visit(address: string): Promise<void> {
    if (this.page.url() === "about:blank") await this.page.goto(this.site + address);
    await this.page.waitForFunction(() => "__vue_app__" in (document.querySelector("#app") ?? {}));
    await this.page.evaluate((href) => {
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
      link.click();
      link.remove();
    }, this.site + address);
  }

  async openLesson(name: string, language: Language = "en"): Promise<void> {
    this.language = language;
    const lesson = PAGES.find((page) => page.lesson?.name === name);
    if (!lesson) throw new Error(`There is no lesson ${name}.`);
    if (await this.bench.count()) await this.visit("start.html");
    await this.bench.waitFor({ state: "detached" });
    await this.visit(pageRoute(lesson, language).slice(1).replace("index.md", ""));
    await this.bench.locator(".step-bar").waitFor();
  }

  async setCode(code: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(code);
  }

  /** As another tab would: it is quicker than typing, and the editor need not be open. */
  async store(values: Record<string, string>): Promise<void> {
    await this.page.evaluate((entries) => {
      for (const [key, value] of entries) localStorage.setItem(`agent-by-hand:v1:${key}`, value);
      dispatchEvent(new Event("storage"));
    }, Object.entries(values));
  }

  /** Presses the lesson's button for a command, which is known by some of its words. */
  async follow(command: RegExp): Promise<void> {
    const steps = this.page.locator(".lesson-step", { hasText: command });
    await steps.last().getByRole("button").first().click();
  }

  exercise = (name: string) => this.page.getByRole("form", { name, exact: true });

  /** Until the run needs the reader, or has ended in any way. */
  async settled(): Promise<void> {
    const news = this.dock.locator("form[aria-label], .ended, [role=alert]");
    await news.first().waitFor({ timeout: PYTHON_START });
  }

  async run(): Promise<void> {
    await this.button("run").click();
    await this.settled();
  }

  /** A new run of the lesson's program, in the sample project, with the reader as the model. */
  async beModel(name: string, language: Language = "en"): Promise<void> {
    await this.openLesson(name, language);
    await this.field("yourProgram").selectOption({ index: 0 });
    await this.choose("reader");
    await this.dock.locator(".waiting").waitFor({ state: "detached", timeout: PYTHON_START });
    if (await this.button("stop").count()) await this.button("stop").click();
    if (await this.button("resetFiles").count()) await this.button("resetFiles").click();
    await this.run();
  }

  /** The next form is a new element, so this waits until the old one has gone. */
  private async submit(act: () => Promise<void>): Promise<void> {
    const form = await this.dock.locator("form").elementHandle();
    await act();
    await form?.waitForElementState("hidden");
  }

  async call(tool: string, values: Record<string, string>): Promise<void> {
    await this.choose("callTool");
    await this.dock.getByRole("combobox").selectOption(tool);
    for (const [name, value] of Object.entries(values)) {
      await this.dock.getByRole("textbox", { name, exact: true }).fill(value);
    }
    await this.send();
  }

  async say(text: string): Promise<void> {
    await this.choose("giveText");
    await this.field("yourText").fill(text);
    await this.send();
  }

  /** At `model>`, or at the program's own prompt. */
  async type(line: string): Promise<void> {
    await this.settled();
    await this.field("yourLine").fill(line);
    await this.submit(() => this.field("yourLine").press("Enter"));
  }

  async send(): Promise<void> {
    await this.submit(() => this.button("send").click());
  }

  async decide(decision: "allow" | "deny"): Promise<void> {
    await this.submit(() => this.dock.getByRole("button", { name: this.t(decision) }).click());
  }

  async useProvider(url: string, key: string): Promise<void> {
    await this.choose("provider");
    await this.field("providerUrl").fill(url);
    await this.field("providerKey").fill(key);
    await this.field("providerModel").fill("some-model");
  }
}
