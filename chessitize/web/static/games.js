// The stored games: a search, what it finds, and the players' scores in that.

import { follow, get, go, retry } from "./api.js";
import { copyList, deleteGames } from "./copies.js";
import { button, card, complain, draft, field, fill, fold, h } from "./dom.js";
import { exportForm, mergeForm } from "./exports.js";
import { action, factsOf, gameNumber, outcomeOf, uploadTag } from "./facts.js";
import { showPasted } from "./pasted.js";
import { Review } from "./review.js";
import { count, title } from "./words.js";

const PAGE_SIZE = 30;
const TYPING_PAUSE_MS = 250;
const STATES = {
  "": "Any",
  held: "Held for review",
  doubtful: "With a doubtful move",
  waiting: "Waiting to upload",
  sent: "On lichess",
  differs: "lichess differs",
  skipped: "Not uploaded",
  private: "Private",
  kept: "Kept here",
  forfeit: "Forfeits",
};
const UNFINISHED = { "in progress": "in progress", unread: "being read", unreadable: "damaged" };

export async function showGames(main, { signal, id }) {
  if (!id) return new GameList(main, signal).show();
  if (id === "analyse") return showPasted(main, signal);
  const back = () => (history.state?.fromList ? history.back() : go("/games"));
  return new Review(main, `games/${id}`, signal, back).follow();
}

function open(event) {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  go(event.currentTarget.getAttribute("href"));
  history.replaceState({ fromList: true }, "");
  scrollTo(0, 0);
}

function rowParts(game) {
  const isPlayed = game.state === "finished" && game.reason !== "forfeit";
  const length = isPlayed ? count(Math.ceil(game.plies / 2), "move") : UNFINISHED[game.state];
  const facts = [...factsOf(game), length, game.state === "finished" && game.reason];
  const inDoubt = isPlayed && (game.doubtful || !game.complete) && game.upload?.state !== "held";
  const isOutdated = game.differs && game.upload.state !== "sent";
  return [
    h("span.score", game.result === "*" ? "–" : outcomeOf(game)),
    h(
      ".grow",
      h(
        ".spread",
        h("b", title(game)),
        h(
          ".row",
          inDoubt && h("span.tag.warn", "To review"),
          uploadTag(game),
          isOutdated && h("span.tag.warn", "lichess differs"),
        ),
      ),
      h("p.hint", facts.filter(Boolean).join(" · ")),
    ),
  ];
}

function scoreTable({ scores, players }) {
  const points = (number) => `${Math.floor(number) || (number ? "" : 0)}${number % 1 ? "½" : ""}`;
  const cells = (kind, texts) =>
    h(
      "tr",
      texts.map((text) => h(kind, `${text}`)),
    );
  const row = ({ name, forfeits, ...score }) =>
    h(
      "tr",
      h("th", name, forfeits > 0 && h("small", ` ${count(forfeits, "forfeit")}`)),
      [points(score.points), score.games, score.won, score.drawn, score.lost].map((n) =>
        h("td", `${n}`),
      ),
    );
  if (!players) return h("p.hint", "No named player has a result in these games.");
  return [
    h(
      "table.scores",
      h("thead", cells("th", ["Player", "Points", "Games", "Won", "Drawn", "Lost"])),
      h("tbody", scores.map(row)),
    ),
    players > scores.length && h("p.hint", `The best ${scores.length} of ${players} players.`),
  ];
}

function deletedList({ deleted, more_deleted: more }) {
  const entry = (game) => [
    h("p", h("b", title(game)), h("span.hint", ` ${factsOf(game).filter(Boolean).join(" · ")}`)),
    copyList(game.copies)[0],
  ];
  return [
    h("p.hint", "These copies are still on lichess, unless their accounts have deleted them."),
    deleted.map(entry),
    more && h("p.hint", "Search by player or date for earlier ones."),
  ];
}

class GameList {
  #list = h(".list.games");
  #foot = h(".row");
  #found = h(".spread");
  #scores = h(".stack");
  #deleted = h(".stack");
  #gone = fold("Copies of deleted games", this.#deleted);
  #search = h("form.stack.search", { role: "search" });
  #games = [];
  #totals = null;
  /** The ids that are ticked, or null if there are no boxes to tick. */
  #ticked = null;
  #wanted = PAGE_SIZE;
  #turn = 0;
  #query = new URLSearchParams(location.search).toString();
  #export = exportForm(() => this.#selection);
  #merge = mergeForm(() => this.#selection);

  constructor(main, signal) {
    Object.assign(this, { main, signal });
  }

  async show() {
    const place = history.state?.visited && this.#place.read();
    history.replaceState({ visited: true }, "");
    this.#wanted = place?.rows ?? PAGE_SIZE;
    this.#buildSearch();
    this.#gone.hidden = true;
    const folds = [
      fold("Scores", this.#scores),
      fold("Export", this.#export.element),
      fold("Merge several clocks’ exports", this.#merge.element),
      fold("Analyse a PGN", h(".row", h("a.button", { href: "/games/analyse" }, "Give a game"))),
      this.#gone,
    ];
    folds.forEach((each, n) => (each.open = place?.open?.[n] ?? (n === 0 && innerWidth >= 820)));
    let totals;
    const load = async () => ({ totals } = await this.#load());
    await follow("catalogue/mark", load, this.signal);
    const side = h(".stack", card("Games", this.#search, h(".folds", folds)));
    fill(this.main, h(".catalogue", side, card("", this.#found, this.#list, this.#foot)));
    if (place) {
      if (folds.some((each) => each.open)) await totals;
      this.signal.throwIfAborted();
      scrollTo(0, place.y);
    }
    const keep = () =>
      this.#place.save({ y: scrollY, rows: this.#wanted, open: folds.map((each) => each.open) });
    for (const name of ["scroll", "click", "toggle"])
      addEventListener(name, keep, { signal: this.signal, capture: true, passive: true });
  }

  get #place() {
    return draft("games/place", this.#query);
  }

  /** What an export takes: its query, and how many games that is. */
  get #selection() {
    if (!this.#ticked) return { query: this.#query, size: this.#totals?.ended };
    return { query: `ids=${[...this.#ticked]}`, size: this.#ticked.size };
  }

  #buildSearch() {
    const given = new URLSearchParams(this.#query);
    const input = (label, name, more) => field(label, { name, value: given.get(name), ...more });
    const states = Object.entries(STATES).map(
      ([value, label]) => new Option(label, value, value === given.get("state")),
    );
    fill(
      this.#search,
      h(
        ".pair",
        input("Player", "player", { type: "search", maxlength: 200 }),
        h("label.field", h("span", "State"), h("select", { name: "state" }, states)),
      ),
      h(
        ".pair",
        input("Date", "date", { type: "date" }),
        input("Until", "until", { type: "date" }),
      ),
    );
    let timer;
    this.#search.addEventListener("submit", (event) => event.preventDefault());
    this.#search.addEventListener("input", () => {
      const fields = [...new FormData(this.#search)].filter(([, value]) => value.trim());
      this.#query = new URLSearchParams(fields).toString();
      [this.#wanted, this.#totals] = [PAGE_SIZE, null];
      history.replaceState(history.state, "", `/games${this.#query && "?"}${this.#query}`);
      this.#turn++;
      this.#list.setAttribute("aria-busy", "true");
      this.#ticked?.clear();
      this.#showTotals();
      clearTimeout(timer);
      timer = setTimeout(() => this.signal.aborted || this.#load(), TYPING_PAUSE_MS);
    });
  }

  #clearSearch() {
    for (const control of this.#search.elements) control.value = "";
    this.#search.dispatchEvent(new Event("input"));
  }

  /** Returns with the rows. The totals take a look at every game, so they follow. */
  async #load() {
    const [turn, query, { signal }] = [++this.#turn, this.#query, this];
    const ask = (path) => retry(() => get(path, signal), { signal, seconds: Infinity });
    const games = [];
    let more = true;
    const showError = ({ field, message }) => {
      if (turn !== this.#turn || signal.aborted) return;
      complain(this.#search.elements[field ?? "player"], message);
      [this.#games, this.#totals] = [[], null];
      for (const part of [this.#list, this.#foot, this.#found, this.#scores]) fill(part);
    };
    try {
      while (more && games.length < this.#wanted) {
        const rows = Math.min(this.#wanted - games.length, 10 * PAGE_SIZE);
        const page = await ask(`games?${query}&rows=${rows}&before=${games.at(-1)?.id ?? ""}`);
        games.push(...page.games);
        more = page.more;
      }
    } catch (error) {
      showError(error);
      return {};
    }
    if (turn !== this.#turn) return {};
    for (const control of this.#search.elements) complain(control);
    this.#games = games;
    this.#showRows();
    const earlier = () => ((this.#wanted += PAGE_SIZE), this.#load());
    fill(this.#foot, more && button("Earlier games", earlier));
    const totals = ask(`catalogue/totals?${query}`).then((totals) => {
      if (turn !== this.#turn) return;
      this.#totals = totals;
      this.#showTotals();
    }, showError);
    return { totals };
  }

  #showRows() {
    const ids = new Set(this.#games.map((game) => game.id));
    for (const id of this.#ticked ?? []) if (!ids.has(id)) this.#ticked.delete(id);
    const none = this.#query
      ? "No game matches."
      : "No games yet. Those played on the clock appear here.";
    const rows = this.#games.map((game) => this.#row(game));
    fill(this.#list, rows.length ? rows : h("p.empty", none));
    this.#list.removeAttribute("aria-busy");
    this.#showTotals();
  }

  #row(game) {
    const inPlay = game.state === "in progress";
    if (!this.#ticked)
      return h(
        "a.item",
        { href: inPlay ? "/" : `/games/${game.id}`, onclick: open },
        rowParts(game),
      );
    const onchange = ({ target }) => {
      this.#ticked[target.checked ? "add" : "delete"](game.id);
      this.#showTotals();
    };
    const box = h("input", {
      type: "checkbox",
      checked: this.#ticked.has(game.id),
      disabled: inPlay,
      "aria-label": `Game ${gameNumber(game.id)}`,
      onchange,
    });
    return h("label.item.toggle", box, rowParts(game));
  }

  #showTotals() {
    const [totals, ticked] = [this.#totals, this.#ticked];
    const tick = (ids) => () => ((this.#ticked = ids), this.#showRows());
    const chosen = () => this.#games.filter((game) => ticked.has(game.id));
    const remove = async () => (await deleteGames(chosen())) && tick(null)();
    const buttons = ticked
      ? [
          ticked.size > 0 && action("Delete", remove, "quiet.danger"),
          button("Done", tick(null), "quiet"),
        ]
      : [
          this.#query && button("Show all", () => this.#clearSearch(), "quiet"),
          this.#games.length > 0 && button("Select", tick(new Set()), "quiet"),
        ];
    const heading = ticked
      ? `${ticked.size} selected`
      : totals
        ? count(totals.games, "game")
        : "Counting…";
    fill(this.#found, h("h2", heading), h(".row", buttons));
    fill(this.#scores, totals ? scoreTable(totals) : h("p.hint", "Counting…"));
    if (totals) fill(this.#deleted, deletedList(totals));
    this.#gone.hidden = !totals?.deleted.length;
    for (const part of [this.#export, this.#merge]) part.update();
  }
}
