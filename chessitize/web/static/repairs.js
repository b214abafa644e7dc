// Reshaping a stored game: cutting it, splitting it, its start position, undoing and deleting.

import { deleteButton } from "./copies.js";
import { ask, card, draft, field, fill, fold, form, h, keepTyped, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { action, download, gameNumber } from "./facts.js";

async function split(review, plies) {
  const { second } = await review.send("split", { plies });
  toast(`The second game is number ${gameNumber(second)}, under Games.`);
}

/** The buttons for the position that is looked at. */
export function repairsAt(review, name) {
  const { game, at } = review;
  const isLast = at === game.plies.length - 1;
  const canRemove = at > 0 && (isLast || (game.has_pictures && game.fixed.includes(at - 1)));
  const splitHere = async () =>
    (await ask(`Make a second game of what follows ${name}?`, "Split")) && split(review, at);
  return [
    canRemove && action("Remove this move", () => review.send("remove-move", { ply: at - 1 })),
    (!isLast || game.problem) &&
      action("End the game here", () => review.send("cut", { plies: at })),
    at > 0 && game.has_pictures && !game.guided && action("Another game follows", splitHere),
  ];
}

function startRepair(review) {
  const { id, plies, start_in_doubt: inDoubt, unsure } = review.game;
  const [place, start] = [h(".stack"), plies[0].fen];
  const position = form(
    (fields) => review.send("position", fields),
    field("FEN", { name: "fen", value: start, required: true }),
    h(".row", h("button", "Read again from this FEN")),
  );
  const whole = fold("Start position", place, position);
  whole.classList.add("start-repair");
  const edited = draft(`start/${id}`, start);
  function draw() {
    const editor = new Editor(edited.read() ?? start, inDoubt ? unsure : []);
    const unedited = edited.read() ? null : editor.fen;
    const keep = () => (editor.fen === unedited ? edited.drop() : edited.save(editor.fen));
    for (const name of ["click", "change"]) editor.element.addEventListener(name, keep);
    const read = () => review.send("position", { fen: editor.fen }).then(edited.drop);
    fill(place, editor.element, h(".row", action("Read again from here", read, "primary")));
  }
  whole.addEventListener("toggle", draw, { once: true });
  whole.open = Boolean(edited.read());
  keepTyped(position, draft(`fen/${id}`, start));
  return whole;
}

export function repairCard(review) {
  const { can_undo: canUndo, guided } = review.game;
  const hasPictures = review.game.has_pictures && !guided; // Its moves are not read from them.
  const undo = canUndo && action("Undo the last change", () => review.send("undo"));
  return card(
    "",
    h(".spread", h("h2", "Repair"), undo),
    hasPictures && startRepair(review),
    h(
      ".row",
      hasPictures && action("Read the pictures again", () => review.send("reread")),
      hasPictures && action("Look for a second game", () => split(review)),
      download("Bundle for a bug report", `/api/${review.path}/bundle`),
      deleteButton(review),
    ),
    h("p.hint", "A bundle holds the players’ names and the camera’s pictures."),
  );
}
