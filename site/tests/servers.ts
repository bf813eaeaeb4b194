/** Servers on loopback: a plain static host for the built site, and a stand-in for a provider. */
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import sirv from "sirv";
import { DIST } from "../generate/paths";

export { DIST };

/** The path that the site was built for. */
export function builtBase(): string {
  const home = fs.readFileSync(path.join(DIST, "index.html"), "utf-8");
  return /href="([^"]*)logo\.svg"/.exec(home)?.[1] ?? "/";
}

async function listen(handler: http.RequestListener) {
  const server = http.createServer(handler);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => void server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

/** It sends no special headers. A request that matches `broken` gets an error. */
export async function serveSite() {
  const base = builtBase();
  const files = sirv(DIST);
  const state = { asked: [] as string[], broken: undefined as RegExp | undefined };
  const { origin, close } = await listen((request, response) => {
    const url = request.url ?? "";
    state.asked.push(url);
    if (state.broken?.test(url)) return response.writeHead(503).end();
    if (!url.startsWith(base)) return response.writeHead(404).end();
    request.url = url.slice(base.length - 1);
    files(request, response);
  });
  return Object.assign(state, { url: origin + base, close });
}

export type Reply = (response: http.ServerResponse) => void;

export function json(body: object, status = 200): Reply {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Gives the replies in order. Its CORS rules allow pages at `origin` to send `headers`. */
export async function serveProvider(
  replies: Reply[],
  { origin = "*", headers = "authorization, content-type" } = {},
) {
  const posts: { url?: string; headers: http.IncomingHttpHeaders; body: string }[] = [];
  const server = await listen(async (request, response) => {
    if (origin) response.setHeader("access-control-allow-origin", origin);
    response.setHeader("access-control-allow-headers", headers);
    if (request.method !== "POST") return response.writeHead(204).end();
    posts.push({ url: request.url, headers: request.headers, body: await text(request) });
    (replies[posts.length - 1] ?? json({}, 400))(response);
  });
  return { url: `${server.origin}/v1`, posts, close: server.close };
}
