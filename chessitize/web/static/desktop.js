// The clock itself: its displays' own pixels, its five buttons, and the rendered camera's board.

import { get, post, repeat, watchGame } from "./api.js";
import { Board, colorOf, squaresOf } from "./board.js";
import { Viewfinder } from "./camera.js";
import { attempt, button, card, fill, h, note, onKeys, toggle } from "./dom.js";
import { drawGuidance, followGuidance, guidanceOf } from "./guidance.js";
import { followControls, followSide, headline, showMoves } from "./live.js";
import { START, pawnsOf, placementOf } from "./words.js";

const KEYS = {
  left: ["a", "A"],
  right: ["l", "L"],
  minus: ["ArrowLeft", "-"],
  select: [" "],
  plus: ["ArrowRight", "+"],
};

let lastSent = Promise.resolve();

/** One request at a time, so that a move reaches the camera before its press. */
function inTurn(path, fields) {
  lastSent = lastSent.catch(() => {}).then(() => post(path, fields));
  return lastSent;
}

const press = (key) => inTurn("button", { key });

/** The big buttons say whose they are, by `showSides`. */
function device(signal) {
  const key = (name, label, hint, kind) =>
    h(
      `button.${kind}`,
      { "aria-label": `${name} button`, onclick: () => attempt(() => press(name)) },
      label,
      h("kbd", hint),
    );
  const displays = ["left", "right"].map((side) =>
    h("img.oled", { alt: `${side} display`, width: 128, height: 64 }),
  );
  const plungers = {
    left: key("left", h("span", "Left"), "A", "plunger"),
    right: key("right", h("span", "Right"), "L", "plunger"),
  };
  const small = [
    key("minus", "−", "←", "key"),
    key("select", "Select", "space", "key"),
    key("plus", "+", "→", "key"),
  ];

  async function draw() {
    const { images, lit } = await get("displays", signal);
    images.forEach((image, index) => {
      const source = `data:image/png;base64,${image}`;
      if (displays[index].src !== source) displays[index].src = source;
    });
    for (const side in plungers) plungers[side].classList.toggle("lit", side === lit);
  }

  repeat(draw, 100, signal);
  const bound = Object.entries(KEYS).flatMap(([name, keys]) =>
    keys.map((each) => [each, (event) => event.repeat || press(name)]),
  );
  onKeys(Object.fromEntries(bound), signal);
  function showSides(whiteSide) {
    for (const side in plungers)
      plungers[side].firstChild.textContent = side === whiteSide ? "White" : "Black";
  }
  const element = h(
    ".device",
    h(".pair", Object.values(plungers)),
    h(".case", h(".pair", displays), h(".keys", small)),
  );
  return { element, showSides };
}

const isSame = (fen, other) => placementOf(fen) === placementOf(other);

/** How the rendered pieces stand. In a guided game nothing moves them but the visitor. */
function onTable(live) {
  const guidance = guidanceOf(live);
  const fen = live.posed ?? (live.guidance ? live.start : live.fen) ?? START;
  return guidance && isSame(fen, guidance.fen) ? guidance.fen : fen;
}

/** Making the reply, or putting pieces right, is not followed by a press. */
function isOwnMove(guidance, before, byWhite) {
  if (!guidance) return true;
  const isInTurn = guidance.fen.includes(" w ") === byWhite && isSame(before, guidance.fen);
  return isInTurn && !guidance.terms.opponent.includes(byWhite);
}

export function showDesktop(main, { site, signal }) {
  const board = new Board((fen) => post("table/moves", { fen, pawns: pawnsOf(live.start) }));
  const guide = h(".stack", { "aria-live": "polite" });
  const showGuidance = followGuidance(guide, true);
  const showSide = followSide((flipped) => board.flip(flipped));
  const putRight = button("", () => inTurn("table", { fen: guidanceOf(live).fen }), "primary");
  putRight.hidden = true;
  const [status, actions, moves] = [h("h1"), h(".stack"), h(".moves")];
  const [clock, showControls] = [device(signal), followControls(actions)];
  let live,
    sending = 0,
    lastMove,
    shown,
    autoPress = true;

  async function move({ uci, fen }) {
    const byWhite = colorOf(squaresOf(shown).get(uci.slice(0, 2))) === "white";
    const presses = autoPress && isOwnMove(guidanceOf(live), shown, byWhite);
    const side = (live.white_side === "left") === byWhite ? "left" : "right";
    const starting = autoPress && live.state === "idle" && inTurn("start");
    lastMove = { uci, fen };
    board.show((shown = fen), uci, move);
    sending++;
    try {
      await Promise.all([starting, inTurn("table", { fen }), presses && press(side)]);
    } catch (error) {
      board.show((shown = onTable(live)), null, move);
      throw error;
    } finally {
      sending--;
    }
  }

  function show(news) {
    live = news;
    const guidance = guidanceOf(live);
    const fen = site.renders ? onTable(live) : (live.fen ?? START);
    board.free = site.renders && Boolean(guidance);
    board.fit(live.start);
    if (!sending)
      board.show((shown = fen), lastMove?.fen === fen && lastMove.uci, site.renders ? move : null);
    drawGuidance(board, guidance, true);
    showSide(live);
    showGuidance(live);
    const { awaited, wrong } = guidance ?? {};
    putRight.textContent = awaited ? "Make the reply for me" : "Put them right for me";
    putRight.hidden = !(awaited || wrong?.length) || isSame(fen, guidance.fen);
    status.textContent = headline(live);
    showMoves(moves, live);
    showControls(live);
    clock.showSides(live.white_side);
  }

  const table = site.renders
    ? [
        board.element,
        h(".spread", toggle("Press the clock after each move", true, (on) => (autoPress = on)), putRight),
      ]
    : [
        board.element,
        note("The moves come from the camera. Play on the real board, and press A or L.", "plain"),
      ];
  const seen = card("What the camera sees", new Viewfinder(signal, 1000).element);
  const game = card("", status, guide, actions, moves);
  fill(
    main,
    h(".desktop", clock.element, h(".stack.pieces", table), h(".stack.aside", game, seen)),
  );
  watchGame(show, signal, (error) => (status.textContent = error.message));
}
