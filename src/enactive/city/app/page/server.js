// Talking to the server. What is sent stays in the browser's storage until the server has it on disk.

import { labels, notice, sleep } from "./dom.js";

const RETRY_SECONDS = 0.5;
const PATIENCE_SECONDS = { GET: 120, other: 15 }; // A town takes a while over a weak network.

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** The key comes after the address's "#". It is moved out of sight, to where only this tab finds it again. */
export function keyFromAddress(name) {
  if (location.hash) sessionStorage.setItem(name, location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  addEventListener("hashchange", () => location.reload());
  return sessionStorage.getItem(name);
}

/** Tries until the server answers. Returns JSON as a value and anything else as a Blob. */
export async function ask(key, path, method = "GET", body = undefined) {
  const isBlob = body instanceof Blob;
  const headers = {
    Authorization: `Bearer ${encodeURI(key)}`,
    "Content-Type": isBlob ? body.type : "application/json",
  };
  for (;;) {
    let response, content;
    try {
      const signal = AbortSignal.timeout(1000 * (PATIENCE_SECONDS[method] ?? PATIENCE_SECONDS.other));
      response = await fetch(`api/${path}`, { method, headers, signal, body: isBlob ? body : JSON.stringify(body) });
      content = await (response.headers.get("Content-Type") === "application/json" ? response.json() : response.blob());
    } catch {
      response = null;
    }
    const lost = !response || response.status >= 500;
    notice(lost ? (labels.offline ?? "The server does not answer. Trying again…") : null);
    if (lost) await sleep(RETRY_SECONDS);
    else if (response.ok) return content;
    else throw new Refusal(response.status, content.detail);
  }
}

export class Session {
  #waiting = [];
  #events = 0;
  #fail;
  /** Is rejected if the server refuses a message, and else never settles. */
  refused = new Promise((_, reject) => (this.#fail = reject));
  /** Resolves once the server has everything that was sent. */
  saved = Promise.resolve();

  constructor(key) {
    this.key = key;
    const bytes = crypto.getRandomValues(new Uint8Array(8));
    this.seat = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** Delivers what earlier windows left behind, and then takes the session over from them. */
  async open() {
    for (const name of Object.keys(localStorage).filter((each) => each.startsWith(`${this.key}/`))) {
      for (const [path, message] of JSON.parse(localStorage.getItem(name)) ?? []) {
        // Another computer may have gone on meanwhile. Its answers stand.
        await ask(this.key, path, "POST", message).catch(console.warn);
      }
      localStorage.removeItem(name);
    }
    await ask(this.key, "open", "POST", { seat: this.seat });
  }

  get(path) {
    return ask(this.key, path);
  }

  get backlog() {
    return this.#waiting.length;
  }

  event(event, seconds = 0, house = null) {
    return { number: this.#events++, event, seconds, house };
  }

  send(path, content) {
    const message = { seat: this.seat, ...content };
    this.#waiting.push([path, message]);
    this.#keep();
    this.saved = this.saved.then(async () => {
      await ask(this.key, path, "POST", message);
      this.#waiting.shift();
      this.#keep();
    });
    this.saved.catch(this.#fail);
  }

  #keep() {
    const name = `${this.key}/${this.seat}`;
    if (this.backlog) localStorage.setItem(name, JSON.stringify(this.#waiting));
    else localStorage.removeItem(name);
  }
}
