import { post, retry } from "./api.js";
import { attempt, button, fill, h, onKeys } from "./dom.js";
import { pawnsOf, plyOf } from "./words.js";

const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

export const colorOf = (symbol) => (symbol === symbol.toLowerCase() ? "black" : "white");
export const pieceName = (symbol) => `${colorOf(symbol)} ${NAMES[symbol.toLowerCase()]}`;

export function pieceImage(symbol) {
  const src = `/pieces/${colorOf(symbol)[0]}${symbol.toLowerCase()}.svg`;
  return h("img", { src, alt: pieceName(symbol), draggable: "false" });
}

/** Each square's name with its piece's letter, or a dot. */
export function squaresOf(fen) {
  const symbols = fen
    .split(" ")[0]
    .replace(/\d/g, (n) => ".".repeat(n))
    .replaceAll("/", "");
  return new Map([...symbols].map((symbol, n) => ["abcdefgh"[n % 8] + (8 - (n >> 3)), symbol]));
}

/** The position with one piece carried to another square, whatever the rules say. */
function carried(fen, from, to) {
  const squares = squaresOf(fen);
  squares.set(to, squares.get(from)).set(from, ".");
  const ranks = [...squares.values()].join("").match(/.{8}/g);
  const [, turn, , , , number] = fen.split(" ");
  return `${ranks.join("/").replace(/\.+/g, (gap) => gap.length)} ${turn} - - 0 ${number}`;
}

/** From the middle of one square to another's, in a picture with a square to the unit. */
function arrow(uci, size, kind) {
  const place = (name) => [name.charCodeAt(0) - 96.5, size + 0.5 - name[1]];
  const [[x, y], [toX, toY]] = [place(uci), place(uci.slice(2))];
  const length = Math.hypot(toX - x, toY - y);
  const [neck, degrees] = [length - 0.55, (Math.atan2(toY - y, toX - x) * 180) / Math.PI];
  return h(`path.${kind}`, {
    d: `M.1 -.08H${neck}V-.24L${length - 0.2} 0L${neck} .24V.08H.1z`,
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

/** A board that shows a position, and on request takes a move by two taps or a drag. */
export class Board {
  #squares = new Map();
  #legal = [];
  #from = null;
  #asked = null;
  #onMove = null;
  #promotion = h(".promotion", {
    role: "group",
    "aria-label": "Promote to",
    onpointerdown: ({ target }) => target === this.#promotion && this.#withdraw(),
  });
  #asking = new AbortController();
  #arrow = h("svg.pointer", { "aria-hidden": "true" });
  #pawns = 0;
  #wasFree = false;
  #movesIn;
  #isLoose = false;
  /** Whether any piece may be carried anywhere, as on a real board. */
  free = false;

  /** `movesIn` asks the server for the legal moves in a position. */
  constructor(movesIn = (fen) => post("legal-moves", { fen })) {
    this.#movesIn = movesIn;
    for (const rank of "87654321") {
      for (const file of "abcdefgh") {
        const shade = (file.charCodeAt(0) + Number(rank)) % 2 ? "light" : "dark";
        const labels = { "data-file": rank === "1" && file, "data-rank": file === "a" && rank };
        this.#squares.set(
          file + rank,
          h(`.square.${shade}`, { "data-square": file + rank, ...labels }),
        );
      }
    }
    const touch = (event) => this.#touch(event);
    const attributes = {
      role: "group",
      "aria-label": "Board",
      onpointerdown: touch,
      onpointerup: touch,
    };
    this.element = h(".board", attributes, [...this.#squares.values()]);
    this.element.append(this.#arrow, this.#promotion);
  }

  flip(flipped) {
    this.element.classList.toggle("flipped", flipped);
  }

  /** Leaves out the squares on which the game from this position is not played. */
  fit(start) {
    const size = (this.#pawns = pawnsOf(start)) || 8;
    this.element.style.setProperty("--size", size);
    for (const [name, square] of this.#squares)
      square.hidden = name.charCodeAt(0) - 96 > size || name[1] > size;
  }

  /** Draws an arrow of that class for the move, or takes it away. */
  point(uci, kind) {
    const size = this.#pawns || 8;
    this.#arrow.setAttribute("viewBox", `0 0 ${size} ${size}`);
    fill(this.#arrow, uci && arrow(uci, size, kind));
  }

  /** These squares are in doubt, or not as they should be. */
  mark(names) {
    for (const [name, square] of this.#squares)
      square.classList.toggle("unsure", names.includes(name));
  }

  /** `onMove` is given {uci, san, fen}. Without it the board only shows. */
  show(fen, lastMove, onMove = null) {
    // The pawn game's last step is written as a promotion, but the pawn stays one.
    const drawn = this.#pawns ? fen.replace("Q", "P").replace("q", "p") : fen;
    squaresOf(drawn).forEach((symbol, name) => {
      const square = this.#squares.get(name);
      if (square.dataset.piece !== symbol) fill(square, symbol !== "." && pieceImage(symbol));
      square.dataset.piece = symbol;
      square.classList.toggle("last", (lastMove || "").includes(name));
    });
    this.#onMove = onMove;
    const wanted = onMove && fen;
    if (wanted !== this.#asked || this.free !== this.#wasFree) {
      [this.#asked, this.#wasFree] = [wanted, this.free];
      this.#offer(null);
      if (wanted) attempt(() => this.#load(wanted));
    }
  }

  async #load(fen) {
    const { moves } = await retry(() => this.#movesIn(fen));
    if (fen === this.#asked) this.#offer(moves);
  }

  /** Null until they are known: a castling that was carried would leave its rook behind. */
  #offer(moves) {
    [this.#legal, this.#isLoose] = [moves ?? [], Boolean(moves) && this.free];
    this.element.classList.toggle("playable", this.#isLoose || this.#legal.length > 0);
    this.#withdraw();
  }

  /** Puts down the piece in hand, and closes the choice of promotion. */
  #withdraw() {
    this.#asking.abort();
    fill(this.#promotion);
    this.#select(null);
  }

  #movesFrom(square) {
    return this.#legal.filter((move) => move.uci.startsWith(square));
  }

  #select(from) {
    this.#from = from;
    const targets = this.#movesFrom(from).map((move) => move.uci.slice(2, 4));
    for (const [name, square] of this.#squares) {
      square.classList.toggle("chosen", name === from);
      square.classList.toggle("target", targets.includes(name));
    }
  }

  #touch(event) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const name = under?.closest(".square")?.dataset.square;
    if (!name) return;
    const moves = this.#movesFrom(this.#from + name);
    if (moves.length === 1) this.#play(moves[0]);
    else if (moves.length) this.#askPromotion(moves);
    else if (this.#mayCarryTo(name)) {
      this.#play({ uci: this.#from + name, fen: carried(this.#asked, this.#from, name) });
    } else if (event.type === "pointerdown") this.#select(this.#mayLift(name) ? name : null);
  }

  #pieceOn(name) {
    return this.#squares.get(name).dataset.piece.replace(".", "");
  }

  #mayLift(name) {
    return this.#isLoose ? Boolean(this.#pieceOn(name)) : this.#movesFrom(name).length > 0;
  }

  #mayCarryTo(name) {
    if (!(this.#isLoose && this.#from)) return false;
    const there = this.#pieceOn(name);
    return !there || colorOf(there) !== colorOf(this.#pieceOn(this.#from));
  }

  #askPromotion(moves) {
    const white = plyOf(this.#asked) % 2 === 0;
    const symbol = (move) => (white ? move.uci[4].toUpperCase() : move.uci[4]);
    fill(
      this.#promotion,
      moves.map((move) => button(pieceImage(symbol(move)), () => this.#play(move))),
    );
    const { signal } = (this.#asking = new AbortController());
    onKeys({ Escape: () => this.#withdraw() }, signal);
  }

  #play(move) {
    this.#withdraw();
    attempt(() => this.#onMove(move));
  }
}

/** The scoresheet. `cell(index)` gives the element for each ply, counted from 0. */
export function moveList(startFen, length, cell) {
  const first = plyOf(startFen);
  const cells = [];
  for (let ply = first - (first % 2); ply < first + length; ply++) {
    if (ply % 2 === 0) cells.push(h("span.number", `${ply / 2 + 1}`));
    cells.push(ply < first ? h("span.move", "…") : cell(ply - first));
  }
  return length ? cells : h("p.empty", "No moves yet");
}
