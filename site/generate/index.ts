/** The first half of `npm run build`: fills .generated, from which VitePress builds the site. */
import fs from "node:fs";
import path from "node:path";
import { publishZip } from "./download";
import { writePages } from "./pages";
import { GENERATED, PUBLIC, SITE } from "./paths";
import { publishPython, recordDemos } from "./python";

fs.rmSync(GENERATED, { recursive: true, force: true });
fs.cpSync(path.join(SITE, "theme", "logo.svg"), path.join(PUBLIC, "logo.svg"));
publishZip();
publishPython();
console.log("Recording the demos ...");
recordDemos();
await writePages();
