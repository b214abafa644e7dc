// One game, ply by ply: from the clock, from photos, or paused in front of an arbiter.

import { get, go, post, repeat } from "./api.js";
import { Board, moveList } from "./board.js";
import {
  away,
  button,
  card,
  field,
  fill,
  fold,
  form,
  h,
  icon,
  note,
  onKeys,
  toast,
} from "./dom.js";
import { repairCard, repairsAt, startQuestion } from "./repairs.js";
import { RESULTS, clockText, dateText, named, numberOf, percent, score, title } from "./words.js";

const UPLOADS = {
  waiting: ["Waiting to upload", ""],
  held: ["Held for review", "warn"],
  skipped: ["Not uploaded", ""],
  private: ["Private", ""],
  sent: ["On lichess", "good"],
  kept: ["Kept here", ""],
};

export function uploadTag(upload) {
  const [label, kind] = UPLOADS[upload?.state] ?? [];
  return label && h(`span.tag${kind && "."}${kind}`, label);
}

export async function showArbiter(main, { signal }) {
  const live = await get("live", signal);
  if (live.state !== "paused") return go("/", { replace: true });
  await new Review(main, `games/${live.game}`, signal).follow();
}

export class Review {
  #board = new Board();
  #parts = Object.fromEntries(["head", "ply", "repair", "share"].map((name) => [name, h(".stack")]));
  #moves = h(".moves");
  #shown = {};
  #game = null;
  #at = null;
  /** The number of plies before the one being corrected, or null. */
  #fixing = null;

  constructor(main, path, signal) {
    Object.assign(this, { main, path, signal });
  }

  async follow(...more) {
    await this.#load();
    const { head, ply, repair, share } = this.#parts;
    const step = (by) => () => this.#go(this.#at + by);
    const arrow = (label, path, action) => button(icon(path), action, "", { "aria-label": label });
    const arrows = h(
      ".row.arrows",
      arrow("Start", "M7 6v12M17 6l-6 6 6 6", step(-Infinity)),
      arrow("Back", "M15 6l-6 6 6 6", step(-1)),
      arrow("Forward", "M9 6l6 6-6 6", step(1)),
      arrow("End", "M17 6v12M7 6l6 6-6 6", step(Infinity)),
      arrow("Flip", "M8 19V5L5 8M16 5v14l3-3", () => this.#board.flip()),
    );
    const moves = card("Moves", this.#moves);
    const side = h(".stack", h("section.card", ply), moves, share, repair, more);
    fill(
      this.main,
      h(".stack", head, h(".columns", h(".stack.sticky", this.#board.element, arrows), side)),
    );
    onKeys(
      { ArrowLeft: step(-1), ArrowRight: step(1), Home: step(-Infinity), End: step(Infinity) },
      this.signal,
    );
    let turns = 0;
    repeat(() => (this.#game.working || ++turns % 8 === 0) && this.#load(), 400, this.signal);
  }

  get #inPlay() {
    return this.#game.state === "in progress";
  }

  get #doubts() {
    const { plies, start_in_doubt: start } = this.#game;
    return plies.flatMap((ply, index) => ((index ? ply.doubtful : start) ? [index] : []));
  }

  async #load() {
    const game = (this.#game = await get(this.path, this.signal));
    const changed = (name, ...values) =>
      this.#shown[name] !== (this.#shown[name] = JSON.stringify(values));
    if (changed("head", game)) fill(this.#parts.head, this.#head());
    if (changed("share", game.upload, game.links, game.white, game.black, game.result)) {
      fill(this.#parts.share, !this.#inPlay && this.#share());
    }
    if (changed("repair", game.can_undo, game.plies[0].fen, game.start_in_doubt)) {
      fill(this.#parts.repair, game.fixed && repairCard(game, this.#send.bind(this)));
    }
    if (changed("plies", game.plies, game.working, game.start_in_doubt))
      this.#go(this.#at ?? (this.#inPlay ? Infinity : (this.#doubts[0] ?? Infinity)));
  }

  async #send(action, fields) {
    const reply = await post(`${this.path}/${action}`, fields);
    await this.#load();
    return reply;
  }

  #go(index, fixing = null) {
    const { plies, working } = this.#game;
    this.#at = Math.max(0, Math.min(plies.length - 1, index));
    this.#fixing = working ? null : fixing;
    const ply = plies[this.#fixing ?? this.#at];
    this.#board.show(
      ply.fen,
      this.#fixing === null && ply.uci,
      this.#fixing === null ? null : (move) => this.#fix(fixing, move),
    );
    this.#board.mark(this.#at === 0 && this.#game.start_in_doubt ? this.#game.unsure : []);
    fill(this.#parts.ply, this.#plyCard());
    const cell = (n) => {
      const { san, doubtful, seconds_left: left } = plies[n + 1];
      const label = [san, left !== null && h("small", clockText(left * 1000))];
      return button(label, () => this.#go(n + 1), doubtful ? "move.doubtful" : "move", {
        "aria-current": n + 1 === this.#at && "true",
      });
    };
    fill(this.#moves, moveList(plies[0].fen, plies.length - 1, cell));
    const current = this.#moves.querySelector("[aria-current]");
    requestAnimationFrame(
      () => (this.#moves.scrollTop = (current?.offsetTop ?? 0) - this.#moves.clientHeight / 2),
    );
  }

  async #fix(ply, { uci }) {
    this.#go(this.#at);
    await this.#send("move", { ply, move: uci });
    this.#go(ply + 1);
  }

  #head() {
    const game = this.#game;
    const doubts = this.#doubts;
    const outcome = this.#inPlay
      ? "Paused"
      : game.result === "*"
        ? RESULTS["*"]
        : score(game.result);
    const facts = [outcome, game.reason, game.control, dateText(game.date)]
      .filter(Boolean)
      .join(" · ");
    const next = () => this.#go(doubts.find((index) => index > this.#at) ?? doubts[0]);
    const action =
      this.#inPlay && button("Resume", () => post("resume").then(() => go("/")), "primary");
    const review = doubts.length > 0 && button(`${doubts.length} doubtful`, next, "doubt");
    return [
      h(
        ".spread.heading",
        h("div", h("h1", title(game)), h("p.hint", facts)),
        h(".row", review, action),
      ),
      game.working &&
        h(
          "label.note.plain",
          "Reading the pictures again",
          h("progress", { value: game.progress }),
        ),
      note(game.error, "bad"),
      note(game.problem),
      game.notes?.slice(0, 5).map((text) => note(text)),
    ];
  }

  #plyCard() {
    const { plies, working } = this.#game;
    const [at, ply] = [this.#at, plies[this.#at]];
    const isLast = at === plies.length - 1;
    const asksStart = at === 0 && !working && this.#game.start_in_doubt;
    const name = at ? numberOf(plies[at - 1].fen) + ply.san : "Start position";
    const time = ply.seconds_left != null && h("span.tag", clockText(ply.seconds_left * 1000));
    const sure = ply.doubtful && h("span.tag.warn", `${percent(ply.confidence)} sure`);
    const before = plies.slice(0, at).findLast((earlier) => earlier.picture !== ply.picture);
    const figure = (label, source) =>
      source &&
      h(
        "figure",
        h("a", { href: source, target: "_blank" }, h("img", { src: source, alt: label })),
        h("figcaption", label),
      );
    const pictures = h(
      ".pictures",
      figure("Before", before?.picture),
      figure(at ? "After" : "At the start", ply.picture),
    );
    const edits = h(
      ".row",
      at > 0 &&
        button(ply.doubtful ? "Another move" : "Correct this move", () => this.#go(at, at - 1)),
      isLast &&
        !this.#inPlay &&
        !ply.san?.endsWith("#") &&
        button("Add a move", () => this.#go(at, at)),
      this.#inPlay && !isLast && button("Go back to here", () => this.#rewind(name), "primary"),
      this.#game.fixed && repairsAt(this.#game, at, name, this.#send.bind(this)),
    );
    return [
      h(".spread", h("h2", name), h(".row", sure, time)),
      asksStart && startQuestion(this.#game, this.#send.bind(this)),
      pictures,
      this.#inPlay && this.#counts(ply),
      !working && (this.#fixing === null ? [this.#alternatives(ply), edits] : this.#chooser()),
    ];
  }

  #counts({ times_seen: seen, quiet }) {
    const figure = (value, label, claim) =>
      h(claim ? ".count.claim" : ".count", h("b", `${value}`), label);
    return h(
      ".pair",
      figure(`${seen} of 3`, "times this position has stood", seen >= 3),
      figure(`${quiet / 2} of 50`, "moves with no capture or pawn move", quiet >= 100),
    );
  }

  #alternatives(ply) {
    const likely = (ply.alternatives ?? []).filter(
      (move) => ply.doubtful || move.confidence >= 0.01,
    );
    const option = (move, kind) =>
      button(
        [move.san, h("small", percent(move.confidence))],
        () => this.#fix(this.#at - 1, move),
        kind,
      );
    if (!ply.doubtful && !likely.length) return null;
    return [
      h("p.hint", "Which move was played?"),
      h(
        ".row.options",
        option(ply, "primary"),
        likely.map((move) => option(move)),
      ),
    ];
  }

  #chooser() {
    const ply = this.#fixing;
    const { fen } = this.#game.plies[ply];
    const list = h(
      "select",
      { name: "uci", required: true, "aria-label": "The move played" },
      h("option", { value: "", disabled: true, selected: true }, `${numberOf(fen)}choose`),
    );
    post("legal-moves", { fen }).then(
      ({ moves }) => {
        moves.sort((a, b) => a.san.localeCompare(b.san));
        list.append(...moves.map(({ uci, san }) => h("option", { value: uci }, san)));
      },
      (error) => toast(error.message, "bad"),
    );
    return form(
      (move) => this.#fix(ply, move),
      h(
        "p.hint",
        "Make the move on the board, or choose it here. The rest of the game is then read again.",
      ),
      h(
        ".row",
        list,
        h("button.primary", "Correct"),
        button("Cancel", () => this.#go(this.#at)),
      ),
    );
  }

  async #rewind(name) {
    if (!confirm(`Go back to ${name}, with the times as they were then?`)) return;
    await this.#send("rewind", { ply: this.#at });
    toast("The clocks are set back. Put the pieces as shown, then resume.");
  }

  #share() {
    const { upload, links, white, black, result } = this.#game;
    const pgn = h(
      "a.button.primary",
      { href: `/api/${this.path}/pgn`, download: true },
      "Download PGN",
    );
    const sent = Object.entries(upload?.links ?? {}).map(([place, url]) =>
      away(place === "import" ? "Open on lichess" : `lichess ${place}`, url),
    );
    const canSend =
      ["held", "skipped"].includes(upload?.state) || (upload?.state === "sent" && upload.note);
    const send =
      canSend &&
      button(upload.state === "sent" ? "Upload again" : "Upload now", () => this.#send("send"));
    const results = Object.entries(RESULTS).map(([value, label]) =>
      h("option", { value, selected: value === result }, label),
    );
    const name = (label, value) =>
      field(label, { name: label.toLowerCase(), value: named(value, ""), maxlength: 100 });
    const details = form(
      (fields) => this.#send("details", fields).then(() => toast("Saved")),
      h(".pair", name("White", white), name("Black", black)),
      h("label.field", h("span", "Result"), h("select", { name: "result" }, results)),
      h(".row", h("button", "Save")),
    );
    return card(
      "",
      h(".spread", h("h2", "Share"), uploadTag(upload)),
      upload?.note && h("p.hint", upload.note),
      h(
        ".row",
        links && pgn,
        sent,
        send,
        away("lichess analysis", links?.lichess),
        away("chess.com analysis", links?.chess_com),
      ),
      fold("Names and result", details),
    );
  }
}
