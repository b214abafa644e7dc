// What went wrong in a game: the evaluation graph, each side's accuracy, and the faults.

import { follow, post, remove, repeat } from "./api.js";
import { button, card, fill, h, note } from "./dom.js";
import { named, sentence } from "./words.js";

const WORKING_PAUSE_MS = 500;
const [WIDTH, HEIGHT] = [1000, 100];
const FAULTS = {
  inaccuracy: ["Inaccuracy", "inaccuracies"],
  mistake: ["Mistake", "mistakes"],
  blunder: ["Blunder", "blunders"],
};

const signed = (text) => text.replace("-", "−").replace(/^(?!0\.00)(?=\d)/, "+");

function duration(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${seconds} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export class AnalysisCard {
  #body = h(".stack");
  element = card("Analysis", this.#body);
  #closing = new AbortController();
  #bar = h("progress");
  #cursor = h("path.cursor");
  #graph = null;
  #reading = h("p.hint");
  #news = {};
  #at = 0;

  /** `onPly` gets the number of plies to show. `start` is the control that begins an analysis. */
  constructor(path, onPly, { start = null, onReport = () => {} } = {}) {
    start ??= h(".row", button("Analyse", () => post(path), "primary"));
    Object.assign(this, { path, onPly, start, onReport });
    this.element.classList.add("analysis");
  }

  /** Keeps it true until the screen is left or it is closed. */
  follow(screenSignal) {
    const { signal } = this.#closing;
    screenSignal.addEventListener("abort", () => this.close(), { signal });
    const onTrouble = ({ message }) => this.#show({ state: "barred", reason: message });
    const step = async () => {
      if (this.look) return this.#news.state === "working" && this.look();
      this.look = await follow(this.path, (news) => this.#show(news), signal, { onTrouble });
    };
    repeat(step, WORKING_PAUSE_MS, signal, onTrouble);
  }

  close() {
    this.#closing.abort();
  }

  /** Marks the position after so many plies. */
  point(at) {
    this.#at = at ?? 0;
    const { report } = this.#news;
    if (!report) return;
    const move = report.moves[this.#at - 1] ?? { label: "Start", ...report.start };
    const text = `${move.label} · ${signed(move.eval)}`;
    this.#cursor.setAttribute("d", `M${this.#x(this.#at)} 0V${HEIGHT}`);
    this.#graph.setAttribute("aria-valuenow", this.#at);
    this.#graph.setAttribute("aria-valuetext", text);
    this.#reading.textContent = text;
    for (const row of this.#body.querySelectorAll(".fault"))
      row.setAttribute("aria-current", Number(row.dataset.ply) === this.#at);
  }

  #show(news) {
    const { state, progress, error, reason, report } = news;
    const isSame = state === this.#news.state;
    this.#news = news;
    if (state === "working" || state === "waiting") {
      this.#bar.value = progress;
      if (!isSame) fill(this.#body, this.#working(state));
    } else if (report) fill(this.#body, this.#report(report));
    else if (reason) fill(this.#body, note(sentence(reason)));
    else fill(this.#body, note(error && sentence(error), "bad"), this.start);
    this.onReport(report);
    this.point(this.#at);
  }

  #working(state) {
    const waiting = "A game is in progress on the clock. The analysis goes on when it has ended.";
    return [
      h("label.note.plain", state === "waiting" ? waiting : "Analysing", this.#bar),
      h(".row", button("Stop", () => remove(this.path))),
    ];
  }

  #report(report) {
    const faults = report.moves.flatMap((move, n) => (move.fault ? [[move, n + 1]] : []));
    const href = `data:application/x-chess-pgn;charset=utf-8,${encodeURIComponent(report.pgn)}`;
    return [
      (this.#graph = this.#drawGraph(report, faults)),
      this.#reading,
      h(".pair", ["white", "black"].map((color) => side(report, color))),
      faults.length
        ? h(".faults", faults.map(([move, ply]) => this.#fault(report, move, ply)))
        : note("No inaccuracy, mistake or blunder was found.", "good"),
      h("p.hint", `Analysed by ${report.engine}.`),
      h(".row", h("a.button", { href, download: "analysis.pgn" }, "Download with annotations")),
    ];
  }

  #x(ply) {
    return (WIDTH * ply) / this.#news.report.moves.length;
  }

  /** White's winning chances. It stretches to any width, so a dot is a line with round ends. */
  #drawGraph({ start, moves }, faults) {
    const place = ({ win_percent: chance }, ply) => `${this.#x(ply)} ${HEIGHT - chance}`;
    const onclick = ({ clientX, currentTarget }) => {
      const { left, width } = currentTarget.getBoundingClientRect();
      this.onPly(Math.round(((clientX - left) / width) * moves.length));
    };
    const slider = { role: "slider", tabindex: 0, "aria-valuemax": moves.length };
    const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
    return h(
      "svg.graph",
      { ...box, ...slider, "aria-label": "Evaluation", onclick },
      h("path.black", { d: `M0 0H${WIDTH}V${HEIGHT}H0z` }),
      h("path.white", { d: `M0 ${HEIGHT}L${[start, ...moves].map(place).join("L")}V${HEIGHT}z` }),
      h("path.level", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      this.#cursor,
      faults.map(([move, ply]) => h(`path.dot.${move.fault}`, { d: `M${place(move, ply)}h0` })),
    );
  }

  #fault(report, move, ply) {
    const before = report.moves[ply - 2] ?? report.start;
    const facts = [`${signed(before.eval)} → ${signed(move.eval)}`];
    if (move.seconds !== null) facts.push(duration(move.seconds));
    const title = h("span", h("b", move.label), " ", h("span.kind", FAULTS[move.fault][0]));
    const content = [
      h("span.spread", title, h("span.hint", facts.join(" · "))),
      h("span.hint", `Better: ${move.better.replaceAll(". ", ".\u00a0")}`),
    ];
    return button(content, () => this.onPly(ply), `fault.${move.fault}`, { "data-ply": ply });
  }
}

function side(report, color) {
  const accuracy = report.accuracy[color];
  const tally = ([fault, [one, many]]) => {
    const { length } = report.moves.filter((move) => move.color === color && move.fault === fault);
    return h("span.hint", `${length} ${length === 1 ? one.toLowerCase() : many}`);
  };
  return h(
    ".accuracy",
    h("span", named(report[color], color === "white" ? "White" : "Black")),
    h("span", h("b", accuracy === null ? "–" : `${Math.round(accuracy)}%`), " accuracy"),
    Object.entries(FAULTS).map(tally),
  );
}
