/** Where a reader gets the code: a ZIP of the course, and the repository if its address is known. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { zipSync } from "fflate";
import { PUBLIC, ROOT, write } from "./paths";

const NAME = "agent-by-hand";
const ZIP = `/${NAME}.zip`;

export const REPOSITORY = process.env.SITE_REPOSITORY || undefined;
if (REPOSITORY && !/^https?:\/\/[^\s@<>()]+$/.test(REPOSITORY)) {
  throw new Error("SITE_REPOSITORY must be a web address, such as https://example.com/me/course.");
}

/** Only what git tracks goes in, so a key or a note that lies in the folder is never published. */
export function publishZip(): void {
  const listed = spawnSync("git", ["ls-files", "-z"], { cwd: ROOT, encoding: "utf-8" });
  const isFile = (file: string) =>
    fs.lstatSync(path.join(ROOT, file), { throwIfNoEntry: false })?.isFile();
  const files = (listed.stdout ?? "").split("\0").filter(isFile);
  if (!files.length) return console.warn("This is not a git checkout, so the site gets no ZIP.");
  const entries = files.map((file) => [`${NAME}/${file}`, fs.readFileSync(path.join(ROOT, file))]);
  write(path.join(PUBLIC, ZIP), zipSync(Object.fromEntries(entries)));
}

/** Its address in the site, if the build has made one. */
export function publishedZip(): string | undefined {
  return fs.existsSync(path.join(PUBLIC, ZIP)) ? ZIP : undefined;
}
