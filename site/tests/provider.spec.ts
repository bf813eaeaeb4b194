/** Your provider, played by a server on loopback. */
import type { ServerResponse } from "node:http";
import { expect, test } from "./fixtures";
import { json, serveProvider } from "./servers";
import { builtLesson } from "./terminal";
import { READ_AND_ANSWER } from "./stories";

const KEY = "sk-only-for-this-test";

test("the reader's edit talks to the reader's provider", async ({ reader }) => {
  const provider = await serveProvider(READ_AND_ANSWER);
  const { source } = builtLesson("ch03", "zh");
  await reader.openLesson("ch03", "zh");
  await reader.follow(/agent_tutor run/);
  await reader.setCode(source.replace("tools=TOOLS", "tools=TOOLS, seed=7"));
  await reader.useProvider(` ${provider.url}/ `, ` ${KEY} `);
  await reader.run();
  await expect(reader.output.locator(".stdout")).toHaveText("八块钱。");
  const sent = provider.posts.map(({ url, headers }) => [url, headers.authorization]);
  expect(sent).toEqual(Array(2).fill(["/v1/chat/completions", `Bearer ${KEY}`]));
  const body = JSON.parse(provider.posts[1].body);
  expect(body).toMatchObject({ model: "some-model", seed: 7 });
  expect(JSON.stringify(body)).toMatch(/请去读文件.*price: 8/);
  provider.close();
});

test("a 401 that repeats the key, a web page and silence are each explained", async ({
  reader,
}) => {
  const { source } = builtLesson("ch03");
  const provider = await serveProvider([
    json({ error: { message: `Wrong key: ${KEY}.` } }, 401),
    (response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>"),
    () => {},
  ]);
  await reader.openLesson("ch03");
  await reader.useProvider(provider.url, KEY);
  await reader.run();
  await expect(reader.output).toContainText("Wrong key: [REDACTED:KEY].");
  expect(await reader.page.locator("body").textContent()).not.toContain(KEY);
  await reader.run();
  await expect(reader.dock).toContainText(reader.t("providerNotJson"));
  await reader.setCode(source.replace("tools=TOOLS", "tools=TOOLS, timeout=3"));
  await reader.button("run").click();
  await expect(reader.dock).toContainText(reader.t("providerTimedOut", { seconds: 3 }));
  expect(provider.posts).toHaveLength(3);
  provider.close();
});

test("the key is not stored, and the reader's code cannot see it", async ({ reader }) => {
  await reader.openLesson("ch01");
  await reader.useProvider(reader.site, KEY);
  await reader.setCode("import os\nprint(os.environ)");
  await reader.run();
  await expect(reader.output).toContainText("some-model");
  await expect(reader.output).not.toContainText(KEY);
  const stored = JSON.stringify(await reader.page.context().storageState({ indexedDB: true }));
  const session = await reader.page.evaluate(() => JSON.stringify(sessionStorage));
  expect(stored + session + reader.page.url()).not.toContain(KEY);
});

test("a request that fails is not sent again, or anywhere else", async ({ reader }) => {
  const elsewhere = await serveProvider([]);
  const redirect = (response: ServerResponse) =>
    response.writeHead(307, { location: elsewhere.url }).end();
  const provider = await serveProvider([json({ error: { message: "Busy." } }, 503), redirect]);
  await reader.openLesson("ch03");
  await reader.useProvider(provider.url, KEY);
  await reader.run();
  await expect(reader.output).toContainText("Busy.");
  expect(provider.posts).toHaveLength(1);
  await reader.run();
  await expect(reader.dock).toContainText(reader.t("providerUnreachable"));
  expect([provider.posts.length, elsewhere.posts.length]).toEqual([2, 0]);
  [provider, elsewhere].forEach((server) => server.close());
});

test("bad settings are explained", async ({ reader }) => {
  await reader.openLesson("ch03");
  for (const [url, key, message] of [
    [reader.site, "", "providerIncomplete"],
    ["127.0.0.1/v1", KEY, "providerBadUrl"],
    [`${reader.site}chat/completions`, KEY, "providerLongUrl"],
    [reader.site, "sk－１", "providerBadKey"],
  ] as const) {
    await reader.useProvider(url, key);
    await reader.run();
    await expect(reader.dock.getByRole("alert")).toContainText(reader.t(message));
  }
});

test("CORS rules that shut the site out are explained, and nothing is sent", async ({ reader }) => {
  await reader.openLesson("ch03");
  for (const rules of [
    { origin: "" },
    { origin: "http://127.0.0.1" },
    { headers: "content-type" },
  ]) {
    const provider = await serveProvider(READ_AND_ANSWER, rules);
    await reader.useProvider(provider.url, KEY);
    await reader.run();
    await expect(reader.dock).toContainText(reader.t("providerUnreachable"));
    expect(provider.posts).toEqual([]);
    provider.close();
  }
});

test("Anthropic's CORS rules get the headers that they ask for", async ({ reader }) => {
  const direct = "anthropic-dangerous-direct-browser-access";
  const headers = `content-type, x-api-key, anthropic-version, ${direct}`;
  const content = [{ type: "text", text: "Eight." }];
  const reply = json({ role: "assistant", content, stop_reason: "end_turn" });
  const provider = await serveProvider([reply], { origin: new URL(reader.site).origin, headers });
  await reader.openLesson("anthropic");
  await reader.useProvider(provider.url.replace("/v1", ""), KEY);
  await reader.run();
  await expect(reader.output.locator(".stdout")).toHaveText("Eight.");
  expect(provider.posts).toMatchObject([
    { url: "/v1/messages", headers: { "x-api-key": KEY, [direct]: "true" } },
  ]);
  provider.close();
});

test("a provider's stream is shown before it has ended", async ({ reader }) => {
  const piece = (content: string, finish_reason: string | null) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`;
  let open: ServerResponse | undefined;
  const provider = await serveProvider([
    (response) => {
      open = response.writeHead(200, { "content-type": "text/event-stream" });
      open.write(piece("八块", null));
    },
  ]);
  await reader.openLesson("streaming");
  await reader.useProvider(provider.url, KEY);
  await reader.button("run").click();
  await expect(reader.output.locator(".stdout")).toHaveText("八块");
  open?.end(`${piece("钱。", "stop")}data: [DONE]\n\n`);
  await expect(reader.dock).toContainText(reader.t("stepEnd"));
  await expect(reader.output.locator(".stdout")).toHaveText("八块钱。");
  provider.close();
});
