/** The reader's provider. Its key lives here, in the page's memory, and never enters Python. */
import { reactive } from "vue";
import type { Sdk } from "./types";

export interface Provider {
  url: string;
  key: string;
  model: string;
}

const MASK = "[REDACTED:KEY]";
/** A shorter key is a placeholder for a local server, such as "ollama", and may be in any text. */
const SHORTEST_SECRET = 8;

/** One for each SDK, so that a key for one provider is never filled in for another. */
const providers = reactive({
  openai: { url: "", key: "", model: "" },
  anthropic: { url: "", key: "", model: "" },
});

export function providerFor(sdk: Sdk): Provider {
  return providers[sdk];
}

/** The name of the string that says what is wrong with the settings, if anything is. */
export function problemWith({ url, key, model }: Provider) {
  if (![url, key, model].every((value) => value.trim())) return "providerIncomplete";
  if (!/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/i.test(url.trim())) return "providerBadUrl";
  if (/\/(chat\/completions|responses|messages)\/?$/.test(url.trim())) return "providerLongUrl";
  if (!/^[!-~]+$/.test(key.trim())) return "providerBadKey";
  return undefined;
}

/** Only headers that the API needs: each one more is one that the provider's CORS rules must allow. */
function headersFor(sdk: Sdk, key: string): Record<string, string> {
  if (sdk === "openai") return { authorization: `Bearer ${key}` };
  return {
    "x-api-key": key,
    "anthropic-version": "2023-06-01",
    "anthropic-dangerous-direct-browser-access": "true",
  };
}

/** A provider may repeat the key, as in "Incorrect API key: ...". It can lie across two pieces. */
function withoutKey(key: string): TransformStream<string, string> {
  if (key.length < SHORTEST_SECRET) return new TransformStream();
  let held = "";
  return new TransformStream({
    transform(piece, next) {
      const text = (held + piece)
        .replaceAll(key, MASK)
        .replaceAll(key.replaceAll("/", "\\/"), MASK);
      let end = Math.max(0, text.length - key.length);
      while (!key.startsWith(text.slice(end))) end++;
      held = text.slice(end);
      next.enqueue(text.slice(0, end));
    },
    flush: (next) => next.enqueue(held),
  });
}

/** The requests of one run. Each is sent once: nothing here, or in the SDK, tries again. */
export function connect(sdk: Sdk) {
  const { url, key } = providers[sdk];
  const controller = new AbortController();
  let reader: ReadableStreamDefaultReader<string> | undefined;

  async function send(path: string, body: string) {
    if (!/^(\/[\w-]+)+$/.test(path)) throw new Error(path);
    // OpenAI's base URL ends in /v1, and Anthropic's does not.
    const rest = sdk === "openai" ? path.replace(/^\/v1(?=\/)/, "") : path;
    const response = await fetch(url.trim().replace(/\/+$/, "") + rest, {
      method: "POST",
      headers: { "content-type": "application/json", ...headersFor(sdk, key.trim()) },
      body,
      redirect: "error", // the key goes to this URL only
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: controller.signal,
    });
    const text = response.body?.pipeThrough(new TextDecoderStream());
    reader = text?.pipeThrough(withoutKey(key.trim())).getReader();
    return { status: response.status, contentType: response.headers.get("content-type") ?? "" };
  }

  /** The next piece of the reply, or "" at its end. */
  async function read(): Promise<string> {
    let text = "";
    for (;;) {
      const piece = await reader?.read();
      text += piece?.value ?? "";
      // Without JSPI each piece costs a new pass through the program, so it gets them all at once.
      if (!piece || piece.done || (text && "Suspending" in WebAssembly)) return text;
    }
  }

  return { send, read, close: () => controller.abort() };
}
