/** Where things are. A "file" elsewhere in this folder is a path from the repository's root. */
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = path.dirname(SITE);
/** With SITE_BUILD=NAME, a build and its tests have folders of their own, in .cache/NAME. */
export const BUILD = process.env.SITE_BUILD
  ? path.join(SITE, ".cache", process.env.SITE_BUILD)
  : SITE;
/** What VitePress builds from. It is written again by every build. */
export const GENERATED = path.join(BUILD, ".generated");
export const DIST = path.join(BUILD, "dist");
export const PUBLIC = path.join(GENERATED, "public");
/** What pip has installed. It is kept between builds. */
export const CACHE = path.join(SITE, ".cache");
/** The path that the site is served under, with a slash at each end. */
export const BASE = `/${process.env.SITE_BASE ?? ""}/`.replace(/\/+/g, "/");

export function exists(file: string): boolean {
  return fs.existsSync(path.join(ROOT, file));
}

export function read(file: string): string {
  const text = new TextDecoder().decode(fs.readFileSync(path.join(ROOT, file)));
  return text.replaceAll("\r\n", "\n");
}

export function list(folder: string): string[] {
  const names = fs.readdirSync(path.join(ROOT, folder)).sort();
  return names.filter((name) => !name.startsWith(".") && name !== "__pycache__");
}

export function write(target: string, content: string | Uint8Array): void {
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, content);
}
