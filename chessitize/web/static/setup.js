import { get, go, post, watchGame } from "./api.js";
import { Viewfinder } from "./camera.js";
import { button, card, field, fill, form, h, note, toast } from "./dom.js";
import { startChooser } from "./start.js";
import { BOARD_STATES } from "./words.js";

const USUAL = ["3+2", "5+3", "10+0", "15+10", "90+30"];

function gameForm(choices, site, view) {
  const start = startChooser(choices, view);

  async function submit(fields, how) {
    await post("choices", { ...fields, fen: await start.settle() });
    if (how !== "start") return toast("Saved. Black's press starts the game.");
    await post("start");
    go(site.desktop ? "/clock" : "/");
  }

  const options = (id, values) =>
    h(
      "datalist",
      { id },
      values.map((value) => h("option", { value })),
    );
  const name = (label, key) =>
    field(label, {
      name: key,
      value: choices[key],
      list: "players",
      maxlength: 100,
      placeholder: "Name",
    });
  const time = field("Time control", {
    name: "time",
    value: choices.time,
    list: "controls",
    required: true,
  });
  const chip = (text) => button(text, () => (time.querySelector("input").value = text), "chip");
  return form(
    submit,
    h(".pair", name("White", "white"), name("Black", "black")),
    time,
    h(".row.chips", USUAL.map(chip)),
    h("p.hint", "Minutes + increment. Also 5d3 for a delay, “40/90+30, 30+30”, or “5+0 vs 3+0”."),
    start.element,
    h(".row", h("button", "Save"), h("button.primary", { value: "start" }, "Start the clock")),
    options("players", choices.players),
    options("controls", choices.controls),
  );
}

export async function showSetup(main, { site, signal }) {
  const choices = await get("choices", signal);
  const [state, advice, tools, game] = [h("span"), h(".stack"), h(".stack"), h(".stack")];
  const view = new Viewfinder(signal, 500, describe);
  let live, mode, wasPlaying;

  function describe() {
    const frame = view.frame;
    if (!live || !frame) return;
    const sentences = [live.board !== "ready" && live.advice, ...frame.advice];
    fill(
      advice,
      live.state === "idle" && note(live.start_words, "plain"),
      sentences.map((sentence) => note(sentence)),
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

  function show(news) {
    live = news;
    const playing = ["running", "paused"].includes(live.state);
    view.editable = !playing;
    fill(
      state,
      h(`span.tag.${live.board === "ready" ? "good" : "warn"}`, BOARD_STATES[live.board]),
    );
    if (playing !== wasPlaying) {
      const busy = [
        h("p", "A game is in progress."),
        h(".row", h("a.button", { href: "/" }, "Watch it")),
      ];
      fill(game, playing ? busy : gameForm(choices, site, view));
    }
    wasPlaying = playing;
    describe();
  }

  const camera = card("", h(".spread", h("h2", "Camera"), state), view.element, advice, tools);
  fill(main, h(".columns", camera, card("Next game", game)));
  watchGame(show, signal, (error) => fill(advice, note(error.message, "bad")));
}
