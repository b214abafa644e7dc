// Whom the next game is against: another person, the clock, or somebody on lichess.

import { Board } from "./board.js";
import { draft, fill, h, note, select } from "./dom.js";
import { PAWN_GAMES } from "./words.js";

const KINDS = { people: "A person", clock: "The clock", pawns: "Pawns", lichess: "lichess" };
export const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];
const SIZES = [
  ["8", "All"],
  ["5", "a1 to e5"],
];
const COLOURS = [
  ["white", "White"],
  ["black", "Black"],
];
const PAWN_SIDES = [
  ["white", "I am White"],
  ["black", "I am Black"],
  ["", "Two people"],
  ["none", "Only the clock"],
];

/** `onChange` runs whenever `kind()` or `terms()` may have changed. */
export function opponentChooser(onChange) {
  const kept = draft("setup/opponent");
  const chosen = { kind: "people", level: "3", colour: "white", size: "8", side: "white" };
  Object.assign(chosen, kept.read(), { kind: new URLSearchParams(location.search).get("against") });
  if (!Object.hasOwn(KINDS, chosen.kind)) chosen.kind = "people";
  const [kinds, fields, warning] = [h(".row.chips"), h(".stack"), h(".stack")];
  const diagram = new Board();
  let lacking = [];

  function choose(part) {
    kept.save(Object.assign(chosen, part));
    const isLacking = chosen.kind === "clock" && lacking.includes(Number(chosen.level));
    const text = `Levels ${lacking[0]} to ${lacking.at(-1)} need a chess engine, and this clock has none.`;
    fill(warning, isLacking && note(text));
    diagram.fit(PAWN_GAMES[chosen.size]);
    diagram.show(PAWN_GAMES[chosen.size]);
    onChange();
  }

  const list = (label, key, options) =>
    select(label, options, chosen[key], { onchange: ({ target }) => choose({ [key]: target.value }) });

  function draw() {
    const chip = ([kind, label]) =>
      h(
        "button.chip",
        {
          type: "button",
          "aria-pressed": `${kind === chosen.kind}`,
          onclick: () => (choose({ kind }), draw(), kinds.querySelector("[aria-pressed=true]").focus()),
        },
        label,
      );
    const level = (n) => [`${n}`, lacking.includes(n) ? `${n}, no engine` : `${n}`];
    fill(kinds, Object.entries(KINDS).map(chip));
    fill(
      fields,
      chosen.kind === "clock" &&
        h(".pair", list("Level", "level", LEVELS.map(level)), list("I play", "colour", COLOURS)),
      chosen.kind === "pawns" && [
        h(".pair", list("Squares", "size", SIZES), list("Players", "side", PAWN_SIDES)),
        h(
          ".pair",
          diagram.element,
          h("p.hint", "Set the pawns up like this. The first to reach the far rank wins."),
        ),
      ],
    );
  }

  /** As the route that starts a game takes them. */
  function terms() {
    if (chosen.kind === "clock") return { computer: Number(chosen.level), colour: chosen.colour };
    return chosen.kind === "pawns" ? { pawns: Number(chosen.size), colour: chosen.side || null } : {};
  }

  function show({ lacking_levels: levels }) {
    if (lacking.join() !== (lacking = levels).join()) draw();
    choose({});
  }

  draw();
  return { kinds, fields: h(".stack", fields, warning), kind: () => chosen.kind, terms, show };
}
