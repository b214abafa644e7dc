// Reshaping a stored game: cutting it, splitting it, its start position, and undoing.

import { button, card, field, fill, fold, form, h, note, toast } from "./dom.js";
import { Editor } from "./editor.js";

/** The buttons for the position after `at` plies. `send` posts an action and reloads the game. */
export function repairsAt(game, at, name, send) {
  const isLast = at === game.plies.length - 1;
  const canRemove = at > 0 && (isLast || game.fixed.includes(at - 1));
  const split = async () => {
    if (!confirm(`Make a second game of what follows ${name}?`)) return;
    const { second } = await send("split", { plies: at });
    toast(`The second game is number ${Number(second.slice(0, 6))}, under Games.`);
  };
  return [
    canRemove && button("Remove this move", () => send("remove-move", { ply: at - 1 })),
    (!isLast || game.problem) && button("End the game here", () => send("cut", { plies: at })),
    at > 0 && button("Another game follows", split),
  ];
}

/** What is offered at the start position, if the camera is in doubt of it. */
export function startQuestion(game, send) {
  const correct = () => {
    const editor = document.querySelector(".start-repair");
    editor.open = true;
    setTimeout(() => editor.scrollIntoView(), 50); // Once it has been drawn.
  };
  return [
    note("The start position is in doubt. Is the diagram right?"),
    h(
      ".row",
      button("Yes, it is right", () => send("position", { fen: game.plies[0].fen }), "primary"),
      button("Correct it", correct),
    ),
  ];
}

function startRepair(game, send) {
  const place = h(".stack");
  const position = form(
    (fields) => send("position", fields),
    field("FEN", { name: "fen", value: game.plies[0].fen, required: true }),
    h(".row", h("button", "Read again from this FEN")),
  );
  const whole = fold("Start position", place, position);
  whole.classList.add("start-repair");
  const draw = () => {
    const editor = new Editor(game.plies[0].fen, game.start_in_doubt ? game.unsure : []);
    const read = () => send("position", { fen: editor.fen });
    fill(place, editor.element, h(".row", button("Read again from here", read, "primary")));
  };
  whole.addEventListener("toggle", draw, { once: true });
  return whole;
}

export function repairCard(game, send) {
  return card(
    "",
    h(
      ".spread",
      h("h2", "Repair"),
      game.can_undo && button("Undo the last change", () => send("undo")),
    ),
    startRepair(game, send),
  );
}
