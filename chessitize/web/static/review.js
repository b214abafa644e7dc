// One game, ply by ply: from the clock, from photos, or paused in front of an arbiter.

import { AnalysisCard } from "./analysis.js";
import { follow, get, go, post, repeat, retry, watchGame } from "./api.js";
import { Board, moveList } from "./board.js";
import { copiesWarning, goneCard } from "./copies.js";
import { DetailsForm } from "./details.js";
import { button, card, draft, fill, h, icon, note, onKeys, sleep, toast } from "./dom.js";
import { factsOf, outcomeOf } from "./facts.js";
import { holdNotice } from "./holds.js";
import { plyCard } from "./ply.js";
import { repairCard } from "./repairs.js";
import { shareCard } from "./share.js";
import { clockText, title } from "./words.js";

const WORKING_PAUSE_MS = 400;
const PARTS = ["head", "hold", "ply", "analysis", "share", "repair"];

export async function showArbiter(main, { signal }) {
  const { state, game, guidance } = await get("live", signal);
  const leave = () => go("/", { replace: true });
  if (state !== "paused" || guidance) return leave();
  watchGame((live) => (live.state !== "paused" || live.game !== game) && leave(), signal);
  await new Review(main, `games/${game}`, signal).follow();
}

export class Review {
  game = null;
  /** The number of plies played in the position that is looked at. */
  at = null;
  /** The correction being made: the number of plies before it, and any move chosen for it. */
  fixing = null;
  #board = new Board();
  #parts = Object.fromEntries(PARTS.map((name) => [name, h(".stack")]));
  #moves = h(".moves");
  #shown = {};
  #details = null;
  #analysis = null;
  #screen = null;
  #look = null;

  /** `back` leads to the list that the game was chosen from. */
  constructor(main, path, signal, back = null) {
    Object.assign(this, { main, path, signal, back });
  }

  /** Shows the game, with `more` under it, and keeps that true until the screen is left. */
  async follow(...more) {
    const { head, hold, ply, analysis, share, repair } = this.#parts;
    const step = (by) => () => this.game && this.go(this.at + by);
    const arrow = (label, path, action) =>
      button(icon(path), action, "", { "aria-label": label, title: label });
    const arrows = h(
      ".row.arrows",
      arrow("Start", "M7 6v12M17 6l-6 6 6 6", step(-Infinity)),
      arrow("Back", "M15 6l-6 6 6 6", step(-1)),
      arrow("Forward", "M9 6l6 6-6 6", step(1)),
      arrow("End", "M17 6v12M7 6l6 6-6 6", step(Infinity)),
      arrow("Flip", "M8 19V5L5 8M16 5v14l3-3", () => this.#board.flip()),
    );
    const board = h(".stack.sticky", this.#board.element, arrows);
    const moves = card("Moves", this.#moves);
    const side = h(".stack", h("section.card", ply), moves, analysis, share, repair, more);
    this.#screen = h(".stack.review", head, hold, h(".columns", board, side));
    const onTrouble = ({ message }) => this.#showGone({ message });
    this.#look = await follow(this.path, (game) => this.#show(game), this.signal, { onTrouble });
    repeat(() => this.game?.working && this.#look(), WORKING_PAUSE_MS, this.signal);
    onKeys(
      { ArrowLeft: step(-1), ArrowRight: step(1), Home: step(-Infinity), End: step(Infinity) },
      this.signal,
    );
  }

  get isStored() {
    return this.path.startsWith("games/");
  }

  get inPlay() {
    return this.game.state === "in progress";
  }

  /** Posts a change to the game as it is shown, even if the network drops or the screen is left. */
  async send(action, fields) {
    const body = { revision: this.game.revision, ...fields };
    const onWait = () => toast("Not saved yet. Trying again.");
    const reply = await retry(() => post(`${this.path}/${action}`, body), { onWait });
    await this.#look();
    return reply;
  }

  /** Returns once a download would have every change. */
  async settled() {
    for (;;) {
      const game = await retry(() => get(this.path));
      if (!game.working) {
        await this.#look();
        return game;
      }
      await sleep(WORKING_PAUSE_MS);
    }
  }

  go(index, fixing = null) {
    const { plies, working, start_in_doubt: unsureStart, unsure } = this.game;
    this.at = Math.max(0, Math.min(plies.length - 1, index));
    this.fixing = working ? null : fixing;
    this.keepFixing();
    this.#board.fit(plies[0].fen);
    if (this.fixing) {
      const { ply } = this.fixing;
      this.#board.show(plies[ply].fen, false, (move) => this.#makeOnBoard(ply, move));
    } else this.#board.show(plies[this.at].fen, plies[this.at].uci, null);
    this.#board.mark(this.at === 0 && unsureStart ? unsure : []);
    fill(this.#parts.ply, plyCard(this));
    this.#showMoves();
    this.#analysis?.point(this.at);
  }

  /** Goes there, and brings the diagram and its pictures into view. */
  examine(index) {
    this.go(index);
    this.#parts.ply.querySelector(".pictures").scrollIntoView({ block: "nearest" });
  }

  /** Begins to correct the move that follows so many plies. */
  correct(ply) {
    this.go(ply + 1, { ply });
    this.#board.element.scrollIntoView({ block: "nearest" });
  }

  async fix(ply, uci) {
    const unsent = this.#unsent;
    await this.send("move", { ply, move: uci });
    unsent.drop();
    if (this.game && !this.signal.aborted) this.go(ply + 1);
  }

  keepFixing() {
    this.fixing ? this.#unsent.save(this.fixing) : this.#unsent.drop();
  }

  /** Opens the names and the result, or another part that is folded away. */
  unfold(selector) {
    const fold = this.#screen.querySelector(selector);
    fold.open = true;
    setTimeout(() => fold.scrollIntoView(), 50); // Once it has been drawn.
  }

  get #unsent() {
    const { plies } = this.game;
    return draft(`move/${this.path}`, [plies[0].fen, ...plies.map((ply) => ply.uci)]);
  }

  /** Through the list's form, where the move stays if it cannot be sent. */
  #makeOnBoard(ply, { uci, san }) {
    this.go(this.at, { ply, uci, san });
    const form = this.#parts.ply.querySelector("form");
    form.requestSubmit(form.querySelector(".primary"));
  }

  get #doubts() {
    const { plies, start_in_doubt: start } = this.game;
    return plies.flatMap((ply, index) => ((index ? ply.doubtful : start) ? [index] : []));
  }

  #showGone(game) {
    [this.game, this.#shown] = [null, {}];
    fill(this.main, h(".narrow", goneCard(this, game)));
  }

  #show(game) {
    if (!game.plies) return this.#showGone(game);
    this.game = game;
    if (!this.#screen.isConnected) fill(this.main, this.#screen);
    const changed = (name, ...values) =>
      this.#shown[name] !== (this.#shown[name] = JSON.stringify(values));
    const { head, hold, share, repair } = this.#parts;
    const { plies, working, held, upload, copies, links } = game;
    fill(head, this.#head());
    if (changed("hold", held, working, copies, upload, game.result))
      fill(hold, !working && (holdNotice(this) || copiesWarning(this)));
    if (!this.inPlay) (this.#details ??= new DetailsForm(this)).show(game);
    if (changed("share", upload, game.differs, links, copies, working, game.state)) {
      const typing = share.contains(document.activeElement) && document.activeElement;
      fill(share, !this.inPlay && shareCard(this, this.#details.element));
      if (typing) typing.focus({ preventScroll: true });
    }
    if (changed("repair", game.can_undo, plies[0].fen, game.start_in_doubt, game.state))
      fill(repair, this.isStored && !this.inPlay && repairCard(this));
    if (this.isStored && changed("analysis", game.revision, working, game.state))
      this.#showAnalysis();
    if (changed("plies", plies, working, game.start_in_doubt, held, game.state)) {
      const fixing = this.#unsent.read();
      const first = this.inPlay ? Infinity : (held?.at ?? this.#doubts[0] ?? Infinity);
      this.go(this.at ?? (fixing ? fixing.ply + 1 : first), fixing);
    }
  }

  #showAnalysis() {
    const { plies, working } = this.game;
    const onPly = (index) => {
      this.go(index);
      this.#board.element.scrollIntoView({ block: "nearest" });
    };
    this.#analysis?.close();
    const isChess = plies[0].fen.split(" ")[0].includes("K");
    const isOffered = isChess && !this.inPlay && !working && plies.length > 1;
    this.#analysis = isOffered ? new AnalysisCard(`${this.path}/analysis`, onPly) : null;
    fill(this.#parts.analysis, this.#analysis?.element);
    this.#analysis?.point(this.at);
    this.#analysis?.follow(this.signal);
  }

  #showMoves() {
    const { plies } = this.game;
    const cell = (n) => {
      const { san, doubtful, seconds_left: left } = plies[n + 1];
      const label = [san, left !== null && h("small", clockText(left * 1000))];
      return button(label, () => this.go(n + 1), doubtful ? "move.doubtful" : "move", {
        "aria-current": n + 1 === this.at && "true",
      });
    };
    fill(this.#moves, moveList(plies[0].fen, plies.length - 1, cell));
    const current = this.#moves.querySelector("[aria-current]");
    requestAnimationFrame(
      () => (this.#moves.scrollTop = (current?.offsetTop ?? 0) - this.#moves.clientHeight / 2),
    );
  }

  #head() {
    const [game, doubts] = [this.game, this.#doubts];
    const outcome = this.inPlay ? "Paused" : outcomeOf(game);
    const facts = [outcome, game.reason, ...factsOf(game, this.isStored), game.control];
    const next = () => this.examine(doubts.find((index) => index > this.at) ?? doubts[0]);
    const resume = () => post("resume").then(() => this.signal.aborted || go("/"));
    const back = { "aria-label": "All games", title: "All games" };
    return [
      h(
        ".spread.heading",
        this.back && button(icon("M15 6l-6 6 6 6"), this.back, "quiet.back", back),
        h(".grow", h("h1", title(game)), h("p.hint", facts.filter(Boolean).join(" · "))),
        h(
          ".row",
          doubts.length > 0 && button(`${doubts.length} doubtful`, next, "doubt"),
          this.inPlay && button("Resume", resume, "primary"),
        ),
      ),
      game.working &&
        h(
          "label.note.plain",
          "Bringing the game up to date",
          h("progress", { value: game.progress }),
        ),
      note(game.error, "bad"),
      game.held?.mend !== "unfinished" && note(game.problem),
      game.notes?.slice(0, 5).map((text) => note(text)),
    ];
  }
}
