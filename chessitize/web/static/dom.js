// Elements are built, never parsed from strings, so names and comments stay text.

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text"]);

/** h("button.primary", {onclick}, "Text") */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

let toastTimer;

export function toast(message, kind = "") {
  const box = document.getElementById("toast");
  box.textContent = message;
  box.className = `shown ${kind}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.className = ""), kind ? 7000 : 3000);
}

/** Runs the action with its control disabled, and shows any error. */
export async function attempt(action, control) {
  if (control) control.disabled = true;
  try {
    await action();
  } catch (error) {
    if (error instanceof TypeError) reportError(error);
    if (error.name !== "AbortError") toast(error.message, "bad");
  } finally {
    if (control) control.disabled = false;
  }
}

export function button(label, action, kind = "", attributes = {}) {
  const onclick = (event) => attempt(action, event.currentTarget);
  return h(`button${kind && "."}${kind}`, { type: "button", onclick, ...attributes }, label);
}

/** `action` gets the fields by name. */
export function form(action, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target));
    attempt(() => action(fields, event.submitter?.value), event.submitter);
  }
  return h("form.stack", { onsubmit }, ...children);
}

export const field = (label, attributes) =>
  h("label.field", h("span", label), h("input", { autocomplete: "off", ...attributes }));

export function toggle(label, checked, change) {
  const onchange = (event) => attempt(() => change(event.target.checked));
  return h("label.toggle", h("input", { type: "checkbox", checked, onchange }), label);
}

export const card = (title, ...children) => h("section.card", title && h("h2", title), ...children);
export const note = (text, kind = "warn") => text && h(`p.note.${kind}`, text);
export const fold = (title, ...children) =>
  h("details", h("summary", title), h(".stack", ...children));
export const away = (label, href) =>
  href && h("a.button", { href, target: "_blank", rel: "noopener noreferrer" }, label);

export const icon = (path) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: path }));

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Arrow keys and letters, except while somebody types. `keys` maps KeyboardEvent.key. */
export function onKeys(keys, signal) {
  function listener(event) {
    const typing = event.target.closest("input:not([type=checkbox]), select");
    const own = event.key === " " && event.target.closest("summary, input");
    const action = keys[event.key];
    if (!action || typing || own || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    attempt(() => action(event));
  }
  document.addEventListener("keydown", listener, { signal });
}
