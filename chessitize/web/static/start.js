// The next game's start position: as lined up, Chess960, scanned and edited, or typed.

import { post } from "./api.js";
import { Board } from "./board.js";
import { about, button, complain, draft, field, fill, fold, h, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { START } from "./words.js";

/** Part of the game's form, to which it gives the field `fen`. `view` is the camera's. */
export function startChooser(view) {
  const typed = field("FEN, or empty if the pieces are lined up", { name: "fen" });
  const [input, shown] = [typed.querySelector("input"), h(".stack")];
  let editing = null;
  /** The clock's own choice, and the draft of what was made of it here. */
  let known, kept;

  const isEdited = () => Boolean(editing) || input.value !== (known.fen ?? "");
  const announce = () => element.dispatchEvent(new Event("input", { bubbles: true }));

  function keep() {
    const work = editing ? { ...editing.editor.work, corners: editing.corners } : input.value;
    isEdited() ? kept.save(work) : kept.drop();
  }

  function set({ fen, chess960 }) {
    [input.value, editing, typed.hidden] = [fen ?? "", null, false];
    complain(input);
    announce();
    if (!fen || fen === "scan") return fill(shown);
    const board = new Board();
    board.fit(fen);
    board.show(fen);
    const array = Number.isInteger(chess960) && h("h2", `Chess960, array ${chess960}`);
    fill(shown, array, board.element);
  }

  /** With the corners by which a scan named its squares. */
  function edit({ fen, unsure, corners, quarters = 0 }) {
    editing = { editor: new Editor(fen, unsure, announce), corners };
    editing.editor.quarters = quarters;
    typed.hidden = true;
    complain(input);
    fill(shown, editing.editor.element);
    announce();
  }

  /** Follows the clock, as the form's other fields do. */
  function show({ fen, chess960, after }) {
    if (known?.fen === fen && known.chess960 === chess960 && known.after === after) return;
    const isTyping = known?.after === after && (editing || document.activeElement === input);
    const wasEdited = known && isEdited();
    [known, kept] = [{ fen, chess960, after }, draft("setup/start", [after, fen])];
    if (isTyping && wasEdited) return keep();
    const work = kept.read();
    set(work === undefined ? known : {});
    if (work?.fen) edit(work);
    else if (work !== undefined) ((input.value = work), announce());
    element.open ||= Boolean(fen || work);
  }

  /** The FEN to start from. Corners that were placed by hand are turned to suit it. */
  async function settle() {
    if (!editing) return input.value;
    const { editor, corners = view.frame?.given } = editing;
    const { fen } = await about("fen", post("position", { fen: editor.fen }));
    if (view.frame?.given) {
      const turned = corners.map((_, n) => corners[(n + editor.quarters) % 4]);
      await post("corners", { corners: turned });
    }
    set({ fen });
    return fen;
  }

  const scan = async () => (toast("Reading the board"), edit(await post("scan")));
  async function byHand() {
    const fen = input.value.trim() && input.value !== "scan" ? input.value : START;
    if (!editing) await post("position", { fen }).then(edit, (e) => complain(input, e.message));
  }
  input.addEventListener("input", () => fill(shown));
  const ways = h(
    ".row.chips",
    button("Usual", () => set({}), "chip"),
    button("Chess960", async () => set(await post("chess960")), "chip"),
    button("Scan position", scan, "chip"),
    button("Edit", byHand, "chip"),
  );
  const element = fold("Start position", ways, shown, typed);
  element.addEventListener("input", (event) => {
    if (editing && event.target === element) complain(input);
    keep();
  });
  return { element, show, settle, isEdited, used: () => set(known) };
}
