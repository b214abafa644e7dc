// How times, results and moves are written.

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
export const PAWN_GAMES = { 8: "8/pppppppp/8/8/8/8/PPPPPPPP/8", 5: "8/8/8/ppppp3/8/8/8/PPPPP3" };
export const RESULTS = {
  "1-0": "White won",
  "1/2-1/2": "Draw",
  "0-1": "Black won",
  "*": "No result",
};

export const BOARD_STATES = {
  ready: "Board ready",
  looking: "Looking for the board",
  "no board": "No board in view",
  "out of view": "Board partly out of view",
  "wrong position": "Pieces not set up",
  "no camera": "No camera",
};

export const named = (name, otherwise) => (name && name !== "?" ? name : otherwise);
export const title = (game) => `${named(game.white, "White")} – ${named(game.black, "Black")}`;
export const score = (result) => result.replaceAll("1/2", "½").replace("-", "–");
export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A message that was written for a terminal may lack its capital and its full stop. */
export const sentence = (text) =>
  text.replace(/^(?!lichess |chessitize )[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase()) +
  (/[.?!…]$/.test(text) ? "" : ".");

/** As the displays write it (`clock/faces.py`): rounded up, so that only a fallen flag is zero. */
export function clockText(ms, countsUp = false) {
  const tenths = Math.ceil(ms / 100);
  if (!countsUp && tenths < 200) return (tenths / 10).toFixed(1);
  const two = (number) => String(number).padStart(2, "0");
  const seconds = (countsUp ? Math.floor : Math.ceil)(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(seconds % 60)}`;
}

export function dateText(date) {
  const day = new Date(`${date?.replaceAll(".", "-")}T12:00`);
  return isNaN(day) ? "" : day.toLocaleDateString([], { dateStyle: "medium" });
}

export const placementOf = (fen) => fen.split(" ")[0];

/** The ranks and files of the pawn game that starts from this position, or 0 if it is chess. */
export const pawnsOf = (start) =>
  [5, 8].find((size) => PAWN_GAMES[size] === placementOf(start ?? START)) ?? 0;

/** How many plies came before this position. */
export function plyOf(fen) {
  const fields = fen.split(" ");
  return 2 * (fields[5] - 1) + (fields[1] === "b");
}

/** "12. " or "12… " for the move that is made from this position. */
export function numberOf(fen) {
  const ply = plyOf(fen);
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."} `;
}
