import { go, post, watchGame } from "./api.js";
import { Board, moveList } from "./board.js";
import { ask, button, card, dialog, fill, fold, h, note } from "./dom.js";
import { forfeitButtons } from "./forfeit.js";
import {
  drawGuidance,
  followGuidance,
  guidanceOf,
  guidedHeadline,
  isOnline,
  sideOf,
} from "./guidance.js";
import { BOARD_STATES, RESULTS, START, clockText, named, score } from "./words.js";

/** A spectator is told only whose move it is. */
export function headline(live, isPlayer = true) {
  if (live.state === "idle") return BOARD_STATES[live.board];
  if (live.outcome) {
    const [result, reason] = live.outcome;
    const words = result === "0-0" ? "Both lost" : RESULTS[result];
    return [result === "*" ? words : `${words} ${score(result)}`, reason].filter(Boolean).join(" · ");
  }
  const guided =
    isPlayer && live.state === "running" && live.guidance && guidedHeadline(guidanceOf(live));
  if (guided) return guided;
  if (live.asking) return "Is the game over? What was the result?";
  if (live.either_may_move && live.state === "running") return "Either side may move";
  return live.state === "paused"
    ? "Paused"
    : `${live.turn === "white" ? "White" : "Black"} to move`;
}

export function showMoves(list, live) {
  const cell = (index) =>
    h(
      "span.move",
      { "aria-current": index === live.moves.length - 1 && "true" },
      live.moves[index],
    );
  fill(list, moveList(live.start ?? START, live.moves.length, cell));
  list.scrollTop = list.scrollHeight;
}

const results = (choose) =>
  h(
    ".pair",
    Object.entries(RESULTS).map(([result, label]) => button(label, () => choose(result))),
  );

function endDialog({ game, names, guidance }) {
  const end = (result) => post("end", { result, game }).then(() => box.close());
  const box = dialog(
    "End the game",
    h("p", "What is the result?"),
    results(end),
    !guidance &&
      fold(
        "By forfeit",
        forfeitButtons({ game, names }, () => box.close()),
      ),
    h(
      ".row.answers",
      button("Cancel", () => box.close(), "", { autofocus: true }),
    ),
  );
}

/** Keeps `box` filled with the controls. A question that the game has moved past is closed. */
export function followControls(box) {
  let mode;
  return (live) => {
    if (mode === (mode = [live.state, live.asking, live.game].join())) return;
    for (const open of document.querySelectorAll("dialog[open]")) open.close();
    fill(box, controls(live));
  };
}

/** What a paired visitor can do in each state of the game. */
function controls(live) {
  if (isOnline(live)) return null; // lichess has no pause, and gives the result.
  if (live.asking) {
    return results(async (result) => {
      if (await ask("End the game?", RESULTS[result])) await post("end", { result, game: live.game });
    });
  }
  if (live.state === "running")
    return h(
      ".row",
      button("Pause", () => post("pause")),
    );
  if (live.state === "paused") {
    const resume = button("Resume", () => post("resume"), "primary");
    return h(
      ".row",
      resume,
      !live.guidance && button("Arbiter", () => go("/arbiter")),
      button("End the game", () => endDialog(live)),
    );
  }
  const setUp = h("a.button", { href: "/setup" }, live.game ? "New game" : "Set up a game");
  return h(
    ".row",
    live.game && h("a.button.primary", { href: `/games/${live.game}` }, "Review and share"),
    setUp,
    h("a.button", { href: "/setup?against=clock" }, "Play the clock"),
    h("a.button", { href: "/setup?against=lichess" }, "Play on lichess"),
  );
}

/** Gives a function that calls `turn` with whether Black is nearest, once for each game. */
export function followSide(turn) {
  let [game, wasBlack] = [null, false];
  return (live) => {
    if (game === (game = live.game)) return;
    const isBlack = Boolean(live.guidance) && sideOf(live.guidance.terms) === "black";
    if (isBlack || wasBlack) turn((wasBlack = isBlack));
  };
}

class Player {
  constructor(color) {
    this.color = color;
    this.name = h("span.name");
    this.time = h("span.time");
    this.element = h(`.player.${color}`, this.name, this.time);
  }

  show(live) {
    const index = Number(this.color === "black");
    const toMove = live.turn === this.color;
    const passed = toMove ? live.rate * (performance.now() - live.received) : 0;
    this.name.textContent = named(live.names[index], index ? "Black" : "White");
    const countsUp = live.counts_up[index];
    this.time.textContent = clockText(Math.max(0, live.ms[index] + passed), countsUp);
    this.element.classList.toggle("running", toMove && live.state === "running");
    this.element.classList.toggle("flagged", live.flag === this.color);
  }

  /** Out of contact, nobody here knows whose clock is running. */
  blank() {
    this.time.textContent = "–:––";
    this.element.classList.remove("running");
  }
}

export function showLive(main, { site, signal }) {
  const board = new Board();
  const [white, black] = [new Player("white"), new Player("black")];
  const table = h(".table", black.element, board.element, white.element);
  const [status, actions, moves] = [h(".stack"), h(".stack"), h(".moves")];
  const turn = (flipped) => board.flip(table.classList.toggle("flipped", flipped));
  const flip = button("Flip", () => turn(), "quiet");
  const guide = h(".stack", { "aria-live": "polite" });
  const [showGuidance, showSide] = [followGuidance(guide, site.paired), followSide(turn)];
  const showTimes = () => live && [white, black].forEach((player) => player.show(live));
  const showControls = followControls(actions);
  let live;

  function show(news) {
    live = news;
    const guidance = guidanceOf(live);
    board.fit(live.start);
    board.show(live.fen ?? START, live.last);
    drawGuidance(board, guidance, site.paired);
    showSide(live);
    showGuidance(live);
    showTimes();
    showMoves(moves, live);
    const unseen = !["ready", "looking"].includes(live.board) && live.state !== "finished";
    const heading = h(".spread", h("h1", headline(live, site.paired)), h("span.tag", live.control));
    const squares = live.state !== "finished" && live.differences.join(", ");
    const astray = squares && note(`The pieces are not as in the game on ${squares}.`);
    const start = live.moves.length === 0 && !guidance && note(live.start_words, "plain");
    fill(status, heading, start, unseen && note(live.advice), astray);
    if (site.paired) showControls(live);
  }

  function showTrouble(error) {
    live = null;
    [white, black].forEach((player) => player.blank());
    fill(status, note(error.message, "bad"));
  }

  const sheet = card("", h(".spread", h("h2", "Moves"), flip), moves);
  fill(main, h(".columns", table, h(".stack", card("", status, guide, actions), sheet)));
  watchGame(show, signal, showTrouble);
  const timer = setInterval(showTimes, 50);
  signal.addEventListener("abort", () => clearInterval(timer));
}
