import { follow, get, go, post, watchGame } from "./api.js";
import { Viewfinder } from "./camera.js";
import { attempt, button, card, complain, draft, field, fill, form, h, note, toast } from "./dom.js";
import { followLobby } from "./lobby.js";
import { opponentChooser } from "./opponent.js";
import { startChooser } from "./start.js";
import { BOARD_STATES, sentence } from "./words.js";

const USUAL = ["3+2", "5+3", "10+0", "15+10", "90+30"];

const typeIn = (input, text) => {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
};

/**
 * A field that shows the clock's choice, or what was typed over that choice. When the clock's
 * changes it follows, unless somebody is typing in it; the start of a game ends even that.
 */
function choiceField(label, attributes) {
  const element = field(label, attributes);
  const input = element.querySelector("input");
  let kept, known;
  const isEdited = () => input.value !== known.value;
  const keep = () => (isEdited() ? kept.save(input.value) : kept.drop());
  input.addEventListener("input", keep);

  function show(choices) {
    const [value, after] = [choices[input.name], choices.after];
    if (known?.value === value && known.after === after) return;
    const isTyping = known?.after === after && isEdited() && document.activeElement === input;
    [known, kept] = [{ value, after }, draft(`setup/${input.name}`, [after, value])];
    isTyping ? keep() : typeIn(input, kept.read() ?? value);
  }

  /** The clock may spell what it was sent in its own way. */
  const used = () => (kept.drop(), typeIn(input, known.value));
  return { element, input, show, isEdited, used };
}

/** Says in words what the clock makes of the text in `input`. */
function readBack(input, signal) {
  const box = h(".stack.read-back", { "aria-live": "polite" });
  let timer;

  async function ask() {
    const text = input.value;
    const reply = text.trim() && (await get(`time-control?text=${encodeURIComponent(text)}`, signal));
    if (text !== input.value) return;
    const { words, problem, meant } = reply;
    const mend = meant && button(`Did you mean ${meant}?`, () => typeIn(input, meant), "chip.doubt");
    const said = words ?? (problem && sentence(meant ? "That is not a time control" : problem));
    fill(box, said && h(words && !meant ? "p.words" : "p.note.warn", said), mend && h(".row", mend));
    box.classList.remove("outdated");
  }

  input.addEventListener("input", () => {
    box.classList.add("outdated");
    clearTimeout(timer);
    timer = setTimeout(() => ask().catch(() => fill(box)), 150);
  });
  return box;
}

/** `refresh` resolves once the form has been shown the clock's choices as they now are. */
function gameForm(site, view, refresh, signal) {
  const name = (label) =>
    choiceField(label, {
      name: label.toLowerCase(),
      list: "players",
      maxlength: 100,
      placeholder: "Name",
    });
  const [white, black] = [name("White"), name("Black")];
  const time = choiceField("Time control", { name: "time", list: "controls", required: true });
  const start = startChooser(view);
  const parts = [white, black, time, start];
  const [players, controls] = ["players", "controls"].map((id) => h("datalist", { id }));
  const unsaved = h("p.hint", "Not saved yet: a press on the clock would start without this.");
  const markUnsaved = () => (unsaved.hidden = save.hidden || !parts.some((part) => part.isEdited()));
  const opponent = opponentChooser(showFields);
  const lobby = h(".stack");
  let after, isInLobby;

  /** Only those that this kind of game has a use for. */
  function showFields() {
    const [kind, { colour }] = [opponent.kind(), opponent.terms()];
    white.element.hidden = Boolean(colour) && colour !== "white";
    black.element.hidden = Boolean(colour) && colour !== "black";
    names.hidden = colour === "none";
    start.element.hidden = kind === "pawns";
    save.hidden = kind !== "people";
    lobby.hidden = !(element.hidden = kind === "lichess");
    if (!lobby.hidden && !isInLobby) attempt(() => ((isInLobby = true), followLobby(lobby, signal)));
    markUnsaved();
  }

  async function submit(fields, pressed) {
    const how = save.hidden ? "start" : pressed; // Enter takes the first button, even if hidden.
    const fen = start.element.hidden ? null : await start.settle();
    await post("choices", { ...fields, after, fen });
    if (how === "start") await post("start", opponent.terms());
    else await refresh();
    parts.forEach((part) => part.used());
    if (how === "start") return go(site.desktop ? "/clock" : "/");
    toast("Saved. Black's press starts the game.");
  }

  function show(choices) {
    if (after !== (after = choices.after)) complain(save);
    parts.forEach((part) => part.show(choices));
    const options = (values) => values.map((value) => h("option", { value }));
    fill(players, options(choices.players));
    fill(controls, options(choices.controls));
    opponent.show(choices);
  }

  const chip = (text) => button(text, () => typeIn(time.input, text), "chip");
  const save = h("button", "Save");
  const names = h(".pair", white.element, black.element);
  const element = form(
    submit,
    opponent.fields,
    names,
    time.element,
    readBack(time.input, signal),
    h(".row.chips", USUAL.map(chip)),
    h("p.hint", "Minutes + increment. Also 5d3 for a delay, “40/90+30, 30+30”, or “5+0 vs 3+0”."),
    start.element,
    h(".row", save, h("button.primary", { value: "start" }, "Start the clock")),
    unsaved,
    players,
    controls,
  );
  element.addEventListener("input", () => queueMicrotask(markUnsaved));
  return { element: h(".stack", opponent.kinds, element, lobby), show, kind: opponent.kind };
}

export async function showSetup(main, { site, signal }) {
  const [state, advice, tools, game] = [h("span"), h(".stack"), h(".stack"), h(".stack")];
  const view = new Viewfinder(signal, 500, describe);
  const next = gameForm(site, view, () => refresh(), signal);
  let live, mode, wasPlaying;
  const refresh = await follow("choices", next.show, signal, { pause: 1000 });

  function describe() {
    const frame = view.frame;
    if (!live || !frame) return;
    const isPawns = live.board === "wrong position" && next.kind() === "pawns";
    state.hidden = isPawns; // The camera expects chess until the game starts.
    const sentences = [live.board !== "ready" && !isPawns && live.advice, ...frame.advice];
    fill(
      advice,
      live.state === "idle" && note(live.start_words, "plain"),
      sentences.map((text) => note(text)),
    );
    const now =
      !view.editable || !frame.jpeg ? "" : frame.given ? "given" : frame.corners ? "found" : "none";
    if (now === mode) return;
    mode = now;
    const turn = button("Turn a quarter", () => view.turn());
    const hint = h(
      "p.hint",
      "If the grid is off, drag its corners to the outer corners of a1, h1, h8 and a8.",
    );
    fill(
      tools,
      {
        none: h(
          ".row",
          button("Place the corners by hand", () => view.placeByHand()),
        ),
        found: hint,
        given: [
          hint,
          h(
            ".row",
            turn,
            button("Find the board again", () => view.findAgain()),
          ),
        ],
      }[mode],
    );
  }

  async function show(news) {
    live = news;
    const playing = ["running", "paused"].includes(live.state);
    view.editable = !playing;
    fill(
      state,
      h(`span.tag.${live.board === "ready" ? "good" : "warn"}`, BOARD_STATES[live.board]),
    );
    describe();
    const was = wasPlaying;
    if (was === (wasPlaying = playing)) return;
    if (was === false && live.guidance?.terms.lichess && next.kind() === "lichess")
      return go(site.desktop ? "/clock" : "/");
    if (was) await refresh();
    const busy = [
      h("p", "A game is in progress."),
      h(".row", h("a.button", { href: "/" }, "Watch it")),
    ];
    fill(game, wasPlaying ? busy : next.element);
  }

  function showTrouble(error) {
    live = null;
    fill(state);
    fill(advice, note(error.message, "bad"));
  }

  const camera = card("", h(".spread", h("h2", "Camera"), state), view.element, advice, tools);
  fill(main, h(".columns", camera, card("Next game", game)));
  watchGame(show, signal, showTrouble);
}
