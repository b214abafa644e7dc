// The review's card for one ply: its pictures, the answers to its doubt, and its corrections.

import { post, retry } from "./api.js";
import { ask, button, complain, dialog, fill, form, h, toast } from "./dom.js";
import { action } from "./facts.js";
import { repairsAt } from "./repairs.js";
import { clockText, numberOf, percent } from "./words.js";

export function plyCard(review) {
  const { game, at, inPlay, fixing } = review;
  const ply = game.plies[at];
  const name = at ? numberOf(game.plies[at - 1].fen) + ply.san : "Start position";
  const isAsked = at > 0 && game.held?.mend === "doubt" && game.held.at === at;
  const inDoubt = ply.doubtful || isAsked;
  const time = ply.seconds_left != null && h("span.tag", clockText(ply.seconds_left * 1000));
  const sure = inDoubt && h("span.tag.warn", `${percent(ply.confidence)} sure`);
  const question = () => (at ? moveQuestion(review, name, inDoubt) : startQuestion(review));
  return [
    h(".spread", h("h2", name), h(".row", sure, time)),
    pictures(game.plies, at, name),
    inPlay && counts(ply),
    game.has_pictures === false &&
      !game.guided &&
      at > 0 &&
      h("p.hint", "Its pictures are gone, so no move can be corrected."),
    !game.working && (fixing ? chooser(review) : [question(), edits(review, name, inDoubt)]),
  ];
}

function pictures(plies, at, name) {
  const { picture } = plies[at];
  const before = plies.slice(0, at).findLast((earlier) => earlier.picture !== picture)?.picture;
  const shots = [
    ["Before", before],
    [at ? "After" : "At the start", picture],
  ].filter(([, source]) => source);
  const figure = ([label, src]) =>
    h(
      "figure",
      button(h("img", { src, alt: label }), () => enlarge(name, shots, label), "picture", {
        "aria-label": `Enlarge: ${label}`,
      }),
      h("figcaption", label),
    );
  return h(".pictures", shots.map(figure));
}

/** Both pictures take the same place, so that turning from one to the other shows what moved. */
function enlarge(name, shots, first) {
  const [image, turns] = [h("img"), h(".row")];
  const frame = h(".frame", image);
  function show(chosen) {
    Object.assign(image, { src: shots.find(([label]) => label === chosen)[1], alt: chosen });
    for (const turn of turns.children)
      turn.classList.toggle("primary", turn.textContent === chosen);
  }
  image.addEventListener("click", ({ offsetX, offsetY }) => {
    const [x, y] = [offsetX / image.width, offsetY / image.height];
    frame.classList.toggle("close");
    frame.scrollTo(
      x * image.width - frame.clientWidth / 2,
      y * image.height - frame.clientHeight / 2,
    );
  });
  fill(turns, shots.length > 1 && shots.map(([label]) => button(label, () => show(label))));
  const close = button("Close", () => box.close());
  const box = dialog(
    name,
    frame,
    h("p.hint", "Tap the picture to zoom."),
    h(".spread", turns, close),
  );
  box.classList.add("shots");
  show(first);
}

function counts({ times_seen: seen, quiet }) {
  const figure = (value, label, claim) =>
    h(claim ? ".count.claim" : ".count", h("b", `${value}`), label);
  return h(
    ".pair",
    figure(`${seen} of 3`, "times this position has stood", seen >= 3),
    figure(`${quiet / 2} of 50`, "moves with no capture or pawn move", quiet >= 100),
  );
}

function startQuestion(review) {
  const { start_in_doubt: inDoubt, plies } = review.game;
  if (!inDoubt) return null;
  const confirm = () => review.send("position", { fen: plies[0].fen });
  return h(
    ".stack.docked",
    h("p.hint", "The start position is in doubt. Is the diagram right?"),
    h(
      ".row.options",
      action("Yes, it is right", confirm, "primary"),
      button("Correct it", () => review.unfold(".start-repair")),
    ),
  );
}

function moveQuestion(review, name, inDoubt) {
  const { game, at } = review;
  const ply = game.plies[at];
  const likely = ply.alternatives.filter((move) => inDoubt || move.confidence >= 0.01);
  if (!(inDoubt || likely.length) || game.has_pictures === false) return null;
  const option = (move, kind) =>
    action(
      [move.san, h("small", percent(move.confidence))],
      () => review.fix(at - 1, move.uci),
      kind,
    );
  return h(
    inDoubt ? ".stack.docked" : ".stack",
    h(
      ".spread",
      h("p.hint", `${name}: what was played?`),
      inDoubt && button("Another move", () => review.correct(at - 1), "quiet"),
    ),
    h(
      ".row.options",
      option(ply, "primary"),
      likely.map((move) => option(move)),
    ),
  );
}

function edits(review, name, inDoubt) {
  const { game, at, inPlay } = review;
  const isLast = at === game.plies.length - 1;
  const canRead = game.has_pictures !== false && !game.guided;
  const canAdd = canRead && isLast && !inPlay && !game.plies[at].san?.endsWith("#");
  async function rewind() {
    const detail = "The later moves leave the game, and both clocks show what they did then.";
    if (!(await ask(`Go back to ${name}?`, "Go back", detail))) return;
    await review.send("rewind", { ply: at, revision: game.revision });
    toast("The clocks are set back. Put the pieces as shown, then resume.");
  }
  return h(
    ".row",
    canRead && at > 0 && !inDoubt && button("Correct this move", () => review.correct(at - 1)),
    canAdd && button("Add a move", () => review.correct(at)),
    inPlay && !isLast && action("Go back to here", rewind, "primary"),
    review.isStored && !inPlay && repairsAt(review, name),
  );
}

function chooser(review) {
  const { fixing, signal } = review;
  const { fen } = review.game.plies[fixing.ply];
  const option = ({ uci, san }) => h("option", { value: uci, selected: uci === fixing.uci }, san);
  const prompt = new Option(`${numberOf(fen)}choose`, "");
  function onchange() {
    Object.assign(fixing, { uci: list.value, san: list.selectedOptions[0].text });
    review.keepFixing();
  }
  const attributes = { name: "uci", required: true, "aria-label": "The move played", onchange };
  const list = h("select", attributes, prompt, fixing.uci && option(fixing));
  retry(() => post("legal-moves", { fen }), { signal, seconds: Infinity }).then(
    ({ moves }) => fill(list, prompt, moves.sort((a, b) => a.san.localeCompare(b.san)).map(option)),
    (error) => complain(list, error.message),
  );
  const element = form(
    ({ uci }) => review.fix(fixing.ply, uci),
    h("p.hint", "Make the move on the board, or choose it here. The rest is then read again."),
    h(
      ".row",
      list,
      h("button.primary", "Correct"),
      button("Cancel", () => review.go(review.at)),
    ),
  );
  element.classList.add("docked");
  return element;
}
