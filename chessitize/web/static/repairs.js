// Reshaping a stored game: cutting it, splitting it, its start position, and undoing.

import { button, card, field, fold, form, h, toast } from "./dom.js";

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

export function repairCard(game, send) {
  const position = form(
    (fields) => send("position", fields),
    field("FEN", { name: "fen", value: game.plies[0].fen, required: true }),
    h(".row", h("button", "Read again from here")),
  );
  return card(
    "",
    h(
      ".spread",
      h("h2", "Repair"),
      game.can_undo && button("Undo the last change", () => send("undo")),
    ),
    fold("Start position", position),
  );
}
