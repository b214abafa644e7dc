// The analysis of a game from anywhere, pasted or in a file.

import { AnalysisCard } from "./analysis.js";
import { put } from "./api.js";
import { Board } from "./board.js";
import { attempt, button, card, draft, fill, form, h, keepTyped, onKeys } from "./dom.js";
import { START, score, title } from "./words.js";

const MOST_BYTES = 200_000;

export function showPasted(main, signal) {
  const [board, heading] = [new Board(), h("h1")];
  let [positions, at] = [[], 0];

  function go(index) {
    at = Math.max(0, Math.min(positions.length - 1, index));
    board.show(positions[at].fen, positions[at].uci);
    analysis.point(at);
  }

  function onReport(report) {
    heading.textContent = report ? `${title(report)}, ${score(report.result)}` : "Analyse a PGN";
    positions = report?.positions ?? [{ fen: START }];
    left.hidden = !report;
    go(Infinity);
  }

  async function send(pgn) {
    if (pgn.size > MOST_BYTES) throw new Error("Give one game, of at most 200 kB.");
    await put("analysis", pgn);
    await analysis.look?.();
  }

  const onPly = (index) => (go(index), board.element.scrollIntoView({ block: "nearest" }));
  const start = h("p.hint", "Give a game, and its analysis appears here.");
  const analysis = new AnalysisCard("analysis", onPly, { start, onReport });
  const choose = () => attempt(() => send(picker.files[0]).finally(() => (picker.value = "")));
  const picker = h("input", { type: "file", onchange: choose });
  const given = form(
    ({ pgn }) => send(new Blob([pgn])),
    h("label.field", h("span", "PGN"), h("textarea", { name: "pgn", rows: 5, required: true })),
    h(".row", h("button.primary", "Analyse"), h("label.button.picker", "Choose a file", picker)),
  );
  const steps = { ArrowLeft: () => go(at - 1), ArrowRight: () => go(at + 1) };
  const arrows = [button("Back", steps.ArrowLeft), button("Forward", steps.ArrowRight)];
  const flip = button("Flip", () => board.flip());
  const left = h(".stack.sticky", board.element, h(".row.arrows", arrows, flip));
  const right = h(".stack", analysis.element, card("", keepTyped(given, draft("pasted"))));
  fill(main, h(".stack.review.pasted", heading, h(".columns", left, right)));
  onReport(null);
  onKeys(steps, signal);
  analysis.follow(signal);
}
