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

const toastBox = document.getElementById("toast");
let toastTimer;

export function toast(message, kind = "") {
  const front = document.querySelector("dialog[open]") ?? document.body;
  if (toastBox.parentNode !== front) front.append(toastBox);
  toastBox.textContent = message;
  toastBox.className = `shown ${kind}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.className = ""), kind ? 7000 : 3000);
}

const inToast = (error) => toast(error.message, "bad");

/** Runs the action with its control disabled, and shows any error. */
export async function attempt(action, control, showError = inToast) {
  if (control) control.disabled = true;
  try {
    await action();
  } catch (error) {
    if (error instanceof TypeError) reportError(error);
    if (error.name !== "AbortError") showError(error);
  } finally {
    if (control) control.disabled = false;
  }
}

export function button(label, action, kind = "", attributes = {}) {
  const onclick = (event) => attempt(action, event.currentTarget);
  return h(`button${kind && "."}${kind}`, { type: "button", onclick, ...attributes }, label);
}

const complaints = new WeakMap();
let complaintsMade = 0;

/**
 * Shows a message under a control until it is next edited. No message takes it away.
 *
 *     complain(input, "That is not a date.");
 */
export function complain(control, message) {
  complaints.get(control)?.remove();
  for (const name of ["aria-invalid", "aria-describedby"]) control.removeAttribute(name);
  if (!message) return;
  const id = `complaint-${++complaintsMade}`;
  const complaint = h("p.complaint", { id, role: "alert" }, message);
  complaints.set(control, complaint);
  (control.closest(".row, .pair") ?? control.closest("label") ?? control).after(complaint);
  control.setAttribute("aria-describedby", id);
  if (control.matches("input, select, textarea")) control.setAttribute("aria-invalid", "true");
  control.addEventListener("input", () => complain(control), { once: true });
  const folded = control.closest("details");
  if (folded) folded.open = true;
  complaint.scrollIntoView({ block: "nearest" });
}

/**
 * Lays a failure at a field of the form. A route does the same by `with about("fen"):`.
 *
 *     form(({ fen }) => about("fen", post("position", { fen })), ...)
 */
export const about = (name, promise) =>
  promise.catch((error) => Promise.reject(Object.assign(error, { field: error.field ?? name })));

/** `action` gets the fields by name. An error stays under its field, or else under the button. */
export function form(action, ...children) {
  let blamed;
  function onsubmit(event) {
    event.preventDefault();
    if (blamed) complain(blamed);
    const { submitter } = event;
    async function send() {
      await action(Object.fromEntries(new FormData(element)), submitter?.value);
      element.dispatchEvent(new Event("used"));
    }
    attempt(send, submitter, (error) => {
      blamed = element.elements[error.field] ?? submitter;
      blamed?.isConnected ? complain(blamed, error.message) : inToast(error);
    });
  }
  const element = h("form.stack", { onsubmit }, ...children);
  return element;
}

export const field = (label, attributes) =>
  h("label.field", h("span", label), h("input", { autocomplete: "off", ...attributes }));

/** `options` are pairs of a value and its text. */
export const select = (label, options, chosen, attributes) =>
  h(
    "label.field",
    h("span", label),
    h(
      "select",
      { "aria-label": label, ...attributes },
      options.map(([value, text]) => new Option(text, value, false, value === chosen)),
    ),
  );

const DRAFT_VERSION = 1;
const DRAFT_LIFE_MS = 12 * 3600 * 1000;

/**
 * Unsent work, kept in this browser for half a day. `basis` is what the server had when the work
 * began: a draft that was saved on another basis is outdated, and reads as undefined.
 *
 *     const kept = draft(`order/${id}`, upload.order);
 *     const order = kept.read() ?? upload.order;
 *     kept.save(order);  // on each edit
 *     kept.drop();       // once the server has it
 */
export function draft(name, basis = null) {
  const [key, stamp] = [`draft/${name}`, JSON.stringify([DRAFT_VERSION, basis])];
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined; // A browser may be set to store nothing.
    }
  }
  const drop = () => stored((store) => store.removeItem(key));
  const save = (value) =>
    stored((store) => store.setItem(key, JSON.stringify({ stamp, value, at: Date.now() })));
  function read() {
    const kept = stored((store) => JSON.parse(store.getItem(key)));
    return kept?.stamp === stamp && Date.now() - kept.at < DRAFT_LIFE_MS ? kept.value : drop();
  }
  return { read, save, drop };
}

/**
 * Gives a form back what was typed in it, and keeps that until its action succeeds. Passwords and
 * files are never kept. After setting a field from code, dispatch a bubbling "input" on it.
 *
 *     keepTyped(form(save, field("White", { name: "white" })), draft(`names/${id}`, [white]))
 */
export function keepTyped(element, kept) {
  const typed = kept.read() ?? {};
  const keeps = ({ name, type }) => name && !["password", "file", "checkbox"].includes(type);
  for (const [name, value] of Object.entries(typed)) {
    const control = element.elements[name];
    if (!control) continue;
    control.value = value;
    control.closest?.("details")?.setAttribute("open", "");
  }
  element.addEventListener("input", ({ target }) => {
    if (keeps(target)) kept.save(Object.assign(typed, { [target.name]: target.value }));
  });
  element.addEventListener("used", () => {
    kept.drop();
    for (const name in typed) delete typed[name];
  });
  return element;
}

/** Holds a control as undecided while `change` runs, and puts it back if that fails. */
function confirming(label, control, property, change) {
  let confirmed = control[property];
  control.addEventListener("change", async () => {
    const [wanted, hadFocus] = [control[property], document.activeElement === control];
    complain(control);
    control.indeterminate = true;
    label.classList.add("saving");
    const send = async () => (await change(wanted), (confirmed = wanted));
    await attempt(send, control, ({ message, unreachable }) => {
      const text = unreachable
        ? "Not confirmed: the clock could not be reached. Try again."
        : `Not changed. ${message}`;
      control.isConnected ? complain(control, text) : toast(text, "bad");
    });
    [control[property], control.indeterminate] = [confirmed, false];
    label.classList.remove("saving");
    if (hadFocus) control.focus();
  });
  label.show = (value) => {
    if (value !== confirmed) complain(control);
    confirmed = value;
    if (!control.disabled) control[property] = value;
  };
  return label;
}

/**
 * A switch that shows only what is confirmed: it says "Saving" until the promise from `change`
 * settles, and goes back, with the reason, if that fails. `.show(value)` takes the server's news.
 *
 *     const open = toggle("Anyone may watch", allowed, (on) => post("spectators", { on }));
 *     follow("access", (access) => open.show(access.allowed), signal);
 */
export function toggle(label, checked, change) {
  const input = h("input", { type: "checkbox", checked });
  return confirming(h("label.toggle", input, h("span", label)), input, "checked", change);
}

/**
 * As `toggle`, for one of several. With no `chosen` among them, it shows "Not set".
 *
 *     choice("Result", [["1-0", "White won"], ...], result, (result) => post("end", { result }))
 */
export function choice(label, options, chosen, change) {
  const unset = !options.some(([value]) => value === chosen);
  const select = h(
    "select",
    unset && h("option", { value: "", selected: true, disabled: true }, "Not set"),
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return confirming(h("label.field", h("span", label), select), select, "value", change);
}

/**
 * Opens a dialog. Escape, a tap outside, leaving the screen and `.close()` each close it.
 *
 *     const box = dialog("Move 12", picture, button("Close", () => box.close()));
 */
export function dialog(title, ...children) {
  const onclick = ({ target }) => target === box && box.close();
  const box = h("dialog", { "aria-label": title, onclick }, card(title, ...children));
  const leave = () => box.close();
  addEventListener("popstate", leave);
  box.addEventListener("close", () => {
    removeEventListener("popstate", leave);
    document.body.append(toastBox);
    box.remove();
  });
  document.body.append(box);
  box.showModal();
  return box;
}

/**
 * Asks before a step that cannot be undone. `yes` names the step, and `detail` says what is lost.
 *
 *     if (await ask("Delete game 12?", "Delete", "Its pictures go too.")) await remove(path);
 */
export function ask(question, yes, detail = "") {
  const box = dialog(
    question,
    detail && h("p", detail),
    h(
      ".row.answers",
      button("Cancel", () => box.close(), "", { autofocus: true }),
      button(yes, () => box.close("yes"), "primary"),
    ),
  );
  box.classList.add("question");
  return new Promise((resolve) =>
    box.addEventListener("close", () => resolve(box.returnValue === "yes")),
  );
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
    const typing = event.target.closest("input:not([type=checkbox]), select, textarea, dialog");
    const own = event.key === " " && event.target.closest("summary, input");
    const action = keys[event.key];
    if (!action || typing || own || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    attempt(() => action(event));
  }
  document.addEventListener("keydown", listener, { signal });
}
