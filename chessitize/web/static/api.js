import { sleep } from "./dom.js";

async function call(method, path, body, signal) {
  let reply;
  try {
    reply = await fetch(`/api/${path}`, { method, body, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The clock cannot be reached. Check the Wi-Fi.");
  }
  const content = await reply.json().catch(() => null);
  signal?.throwIfAborted();
  if (reply.status === 401) location.assign("/pair");
  if (!reply.ok || !content) throw new Error(content?.error ?? `That failed (${reply.status}).`);
  return content;
}

export const get = (path, signal) => call("GET", path, undefined, signal);
export const post = (path, fields = {}) => call("POST", path, JSON.stringify(fields));
export const put = (path, bytes, signal) => call("PUT", path, bytes, signal);
export const remove = (path) => call("DELETE", path);

/** Runs `step` until the screen is left, resting while the tab is hidden or the clock away. */
export async function repeat(step, pause, signal, onTrouble = () => {}) {
  while (!signal.aborted) {
    try {
      if (!document.hidden) await step();
      await sleep(document.hidden ? 300 : pause);
    } catch (error) {
      if (error instanceof TypeError) reportError(error);
      if (!signal.aborted) onTrouble(error);
      await sleep(1000);
    }
  }
}

/** Calls `onNews` with the live game whenever it changes. */
export function watchGame(onNews, signal, onTrouble) {
  let mark = "";
  async function step() {
    const seen = mark;
    mark = "";
    const live = await get(`live?after=${seen}`, signal);
    mark = live.mark;
    onNews({ ...live, received: performance.now() });
    if (mark === seen) await sleep(300); // The server has too many watchers to hold them all.
  }
  repeat(step, 0, signal, onTrouble);
}

export function go(path, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}
