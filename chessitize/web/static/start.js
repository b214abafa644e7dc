// The next game's start position: as lined up, Chess960, scanned and edited, or typed.

import { post } from "./api.js";
import { Board } from "./board.js";
import { button, field, fill, fold, h, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { START } from "./words.js";

/** Part of the game's form, to which it gives the field `fen`. `view` is the camera's. */
export function startChooser(choices, view) {
  const typed = field("FEN, or empty if the pieces are lined up", { name: "fen" });
  const [input, shown] = [typed.querySelector("input"), h(".stack")];
  let editing = null;

  function show({ fen, chess960 }) {
    [input.value, editing, typed.hidden] = [fen ?? "", null, false];
    if (!fen || fen === "scan") return fill(shown);
    const board = new Board();
    board.show(fen);
    const array = Number.isInteger(chess960) && h("h2", `Chess960, array ${chess960}`);
    fill(shown, array, board.element);
  }

  /** With the corners by which a scan named its squares. */
  function edit({ fen, unsure, corners }) {
    editing = { editor: new Editor(fen, unsure), corners };
    typed.hidden = true;
    fill(shown, editing.editor.element);
  }

  /** The FEN to start from. Corners that were placed by hand are turned to suit it. */
  async function settle() {
    if (!editing) return input.value;
    const { editor, corners = view.frame?.given } = editing;
    const { fen } = await post("position", { fen: editor.fen });
    if (view.frame?.given) {
      const turned = corners.map((_, n) => corners[(n + editor.quarters) % 4]);
      await post("corners", { corners: turned });
    }
    show({ fen });
    return fen;
  }

  const scan = async () => (toast("Reading the board"), edit(await post("scan")));
  const byHand = async () => {
    const isFen = input.value.trim() && input.value !== "scan";
    if (!editing) edit(await post("position", { fen: isFen ? input.value : START }));
  };
  input.addEventListener("input", () => fill(shown));
  const ways = h(
    ".row.chips",
    button("Usual", () => show({}), "chip"),
    button("Chess960", async () => show(await post("chess960")), "chip"),
    button("Scan position", scan, "chip"),
    button("Edit", byHand, "chip"),
  );
  const element = fold("Start position", ways, shown, typed);
  element.open = Boolean(choices.fen);
  show(choices);
  return { element, settle };
}
