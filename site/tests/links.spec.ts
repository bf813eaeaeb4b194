/** Every link, picture, script and anchor of the built site leads somewhere, and the ZIP works. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { ROOT, SITE, write } from "../generate/paths";
import { buildPython } from "../generate/python";
import { builtBase, DIST } from "./servers";

const HOST = "http://site.invalid";

function problemWith(link: URL, isLoaded: boolean, pages: Map<string, string>): string | undefined {
  if (link.origin !== HOST) return isLoaded ? "is loaded from another host" : undefined;
  const address = decodeURIComponent(link.pathname).replace(/\/$/, "/index.html");
  if (!address.startsWith(builtBase())) return "is outside the site";
  const file = address.slice(builtBase().length);
  if (!fs.statSync(path.join(DIST, file), { throwIfNoEntry: false })?.isFile()) return "is dead";
  const anchor = decodeURIComponent(link.hash.slice(1));
  return anchor && !pages.get(file)?.includes(` id="${anchor}"`) ? "has no such anchor" : undefined;
}

test("no link is dead", () => {
  const files = fs.readdirSync(DIST, { recursive: true, encoding: "utf-8" });
  const names = files.filter((name) => name.endsWith(".html"));
  const read = (name: string) => fs.readFileSync(path.join(DIST, name), "utf-8");
  const pages = new Map(names.map((name) => [name.replaceAll("\\", "/"), read(name)]));
  const problems = new Set<string>();
  for (const [name, html] of pages) {
    for (const [, tag, href] of html.matchAll(/<(\w+)[^<>]*? (?:href|src)="([^"]*)"/g)) {
      const problem = problemWith(new URL(href, HOST + builtBase() + name), tag !== "a", pages);
      if (problem) problems.add(`${name}: ${href} ${problem}`);
    }
  }
  expect([...pages.keys()]).toContain("zh/source/ch04_tools/main-py.html");
  expect([...problems]).toEqual([]);
});

test("the ZIP holds only tracked files, and the course runs from it", () => {
  const files = unzipSync(fs.readFileSync(path.join(DIST, "agent-by-hand.zip")));
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: ROOT, encoding: "utf-8" });
  const allowed = tracked.split("\0").map((file) => `agent-by-hand/${file}`);
  expect(Object.keys(files).filter((file) => !allowed.includes(file))).toEqual([]);

  const folder = test.info().outputPath();
  for (const [file, content] of Object.entries(files)) write(path.join(folder, file), content);
  const cwd = path.join(folder, "agent-by-hand");
  const python = (...words: string[]) =>
    execFileSync(buildPython(), ["-m", ...words], { cwd, encoding: "utf-8" });
  expect(python("agent_tutor", "demo", "--lang", "zh", "ch03")).toMatch(/\p{Script=Han}/u);
  expect(python("pytest", "tests/test_ch01_chat.py")).toMatch(/\d+ passed/);
  fs.rmSync(cwd, { recursive: true });
});

test("the lock file names no registry", () => {
  expect(fs.readFileSync(path.join(SITE, "package-lock.json"), "utf-8")).not.toContain(
    '"resolved"',
  );
});
