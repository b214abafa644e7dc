// A guided game: what the clock says to its player, on the board and in words, and their answers.

import { post } from "./api.js";
import { pieceName } from "./board.js";
import { ask, button, fill, h, note } from "./dom.js";
import { START, sentence } from "./words.js";

const LIKELIEST = 4;
const MOST_NAMED = 6;
const WISHES = { hint: "Hint", takeback: "Take back", draw: "Draw", resign: "Resign" };
const QUESTIONS = { draw: ["Offer a draw?", "Offer it"], resign: ["Resign this game?", "Resign"] };
const OFFERS = {
  draw: "Your opponent offers a draw.",
  takeback: "Your opponent asks to take a move back.",
  win: "Your opponent has left. You may claim the win.",
};

/** Null unless a guided game is in progress. */
export function guidanceOf({ state, guidance }) {
  if (!(guidance && ["running", "paused"].includes(state))) return null;
  return { ...guidance, fen: guidance.fen || START };
}

export const isOnline = (live) => Boolean(guidanceOf(live)?.terms.lichess);

/** "white" or "black" if one person plays, and otherwise null. */
export function sideOf({ opponent }) {
  return opponent.length === 1 ? (opponent[0] ? "black" : "white") : null;
}

/** Nobody fetches a queen in the pawn game. */
const nameOf = ({ san }, terms) => (terms.pawns ? san.replace("=Q", "") : san);

/** Null if there is no more to say than whose move it is. */
export function guidedHeadline({ terms, fen, awaited, wrong, doubt }) {
  if (doubt.length) return "Which move was that?";
  if (wrong.length) return "Put the pieces right";
  if (awaited) return `Make the reply: ${nameOf(awaited, terms)}`;
  // By the position, which stays behind until a reply that has come can be shown.
  const isTheirs = terms.opponent.includes(fen.includes(" w "));
  if (isTheirs) return terms.lichess ? "Waiting for the opponent" : "The clock is thinking";
  return sideOf(terms) && "Your move";
}

/** Draws the reply, any hint and the wrong squares. A spectator gets no hint. */
export function drawGuidance(board, guidance, isPlayer) {
  const { awaited, hint, wrong = [] } = guidance ?? {};
  board.point(awaited?.uci ?? (isPlayer && hint?.uci), awaited ? "reply" : "advice");
  board.mark(wrong.map(({ square }) => square));
}

/** Those that such a game has at all. Their buttons keep their places while they cannot be asked. */
function wishesIn({ opponent, lichess, pawns }) {
  const lacking = { hint: lichess, draw: pawns };
  return Object.keys(WISHES).filter((name) => opponent.length < 2 && !lacking[name]);
}

function belonging(wrong) {
  const words = ({ square, piece }) =>
    piece ? `A ${pieceName(piece)} belongs on ${square}.` : `${square} should be empty.`;
  const more = wrong.length > MOST_NAMED && "The rest are marked on the board.";
  return [...wrong.slice(0, MOST_NAMED).map(words), more].filter(Boolean).join(" ");
}

const spelt = (move, terms) =>
  `${nameOf(move, terms)}, from ${move.uci.slice(0, 2)} to ${move.uci.slice(2, 4)}`;

function doubtAnswers(doubt, game) {
  const say = (move) => post("played", { move, game });
  const option = ({ uci, san }, index) => button(san, () => say(uci), index ? "" : "primary");
  const others = doubt.slice(LIKELIEST).sort((a, b) => a.san.localeCompare(b.san));
  const list = h(
    "select",
    { "aria-label": "Another move" },
    new Option("Another move", ""),
    others.map(({ uci, san }) => h("option", { value: uci }, san)),
  );
  const send = button("That one", () => (list.value ? say(list.value) : list.focus()));
  return [
    h(".row.options", doubt.slice(0, LIKELIEST).map(option)),
    h(".row", others.length > 0 && [list, send]),
    h(".row", button("I made no move", () => say(null))),
  ];
}

/**
 * Keeps `box` filled with what the clock says and, for a player, the answers. Each part is drawn
 * again only when it changes, so that a button does not go from under a finger.
 */
export function followGuidance(box, isPlayer) {
  const parts = [0, 1, 2, 3].map(() => h(".stack"));
  const drawn = [];
  function draw(index, facts, content) {
    if (drawn[index] !== (drawn[index] = JSON.stringify(facts))) fill(parts[index], content());
  }
  return (live) => {
    const guidance = guidanceOf(live);
    if (!guidance) return fill(box);
    if (!box.firstChild) fill(box, parts);
    const { terms, awaited, wrong, doubt, hint, offer, remark, wishes } = guidance;
    const { game } = live;
    const wish = (name) => post("wish", { wish: name, game });
    const confirmed = async (name) =>
      (!QUESTIONS[name] || (await ask(...QUESTIONS[name]))) && wish(name);
    const answer = (name, label, kind = "") =>
      isPlayer && wishes.includes(name) && button(label, () => wish(name), kind);

    draw(0, [game, awaited, wrong, hint, remark, wishes], () => [
      awaited && note(`The reply is ${spelt(awaited, terms)}.`, "plain"),
      note(belonging(wrong)),
      isPlayer && hint && note(`Hint: ${spelt(hint, terms)}.`, "good"),
      remark && note(sentence(remark), "plain"),
      isPlayer && wishes.includes("made") && h(".row", answer("made", "The board is right")),
    ]);
    if (!isPlayer) return;
    draw(1, [game, doubt], () => doubt.length > 0 && doubtAnswers(doubt, game));
    const accept = answer("accept", offer === "win" ? "Claim the win" : "Accept", "primary");
    const answers = [note(OFFERS[offer]), h(".row", accept, answer("decline", "Decline"))];
    draw(2, [game, offer, offer && wishes], () => offer && answers);
    const asking = (name) =>
      button(WISHES[name], () => confirmed(name), "", { disabled: !wishes.includes(name) });
    draw(3, [game, wishes], () => h(".row.wishes", wishesIn(terms).map(asking)));
  };
}
