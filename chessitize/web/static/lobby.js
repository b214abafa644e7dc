// Getting a game on lichess: a seek, a challenge either way, or its computer.

import { follow, post } from "./api.js";
import { button, field, fill, form, h, note, select, toggle } from "./dom.js";
import { LEVELS } from "./opponent.js";
import { sentence } from "./words.js";

const WAYS = [
  ["seek", "Anyone"],
  ["challenge", "A friend"],
  ["computer", "lichess’s computer"],
];
const COLORS = [
  ["random", "Either"],
  ["white", "White"],
  ["black", "Black"],
];
const RATED = [
  ["", "Casual"],
  ["yes", "Rated"],
];

function searchWords({ way, minutes, increment, user, level }) {
  const doing = {
    seek: "Seeking an opponent",
    challenge: `Waiting for ${user} to accept`,
    computer: `Starting a game against level ${level}`,
  };
  return `${doing[way]}, ${minutes}+${increment}`;
}

function offerOptions(list, options) {
  const [chosen, values] = [list.value, options.map(([value]) => value)];
  if (JSON.stringify(values) === JSON.stringify([...list.options].map(({ value }) => value))) return;
  const option = ([value, text]) => new Option(text, value, false, value === chosen);
  fill(list, options.map(option));
}

function searchForm() {
  const list = (label, name, options, chosen) => select(label, options, chosen, { name });
  const player = list("Account", "player", []);
  const way = list("Against", "way", WAYS);
  const time = list("Time control", "time", [["10+5", "10+5"]]);
  const rated = list("Game", "rated", RATED);
  const level = list("Level", "level", LEVELS.map((n) => [`${n}`, `${n}`]), "3");
  const user = field("Their name on lichess", { name: "user", list: "rivals", autocapitalize: "off" });
  const rivals = h("datalist", { id: "rivals" });
  let lobby;

  function find({ time, level, rated, user, ...fields }) {
    const [minutes, increment] = time.split("+").map(Number);
    const isComputer = fields.way === "computer";
    return post("lobby/find", {
      ...fields,
      minutes,
      increment,
      rated: Boolean(rated) && !isComputer,
      user: fields.way === "challenge" ? user.trim() : "",
      level: isComputer ? Number(level) : 0,
    });
  }

  function show(news = lobby) {
    lobby = news;
    const { elements } = element;
    const chosen = elements.way.value;
    offerOptions(elements.player, lobby.players.map((name) => [name, name]));
    offerOptions(elements.time, lobby.controls[chosen].map((text) => [text, text]));
    fill(rivals, lobby.rivals.map((value) => h("option", { value })));
    user.hidden = !(elements.user.required = chosen === "challenge");
    level.hidden = !(rated.hidden = chosen === "computer");
  }

  const element = form(
    find,
    h(".pair", player, way),
    user,
    h(".pair", time, list("I play", "color", COLORS), rated, level),
    h("p.hint", "lichess keeps the clocks, and making the reply on the board costs your own time."),
    h(".row", h("button.primary", "Find a game")),
    rivals,
  );
  way.addEventListener("change", () => show());
  return { element, show };
}

function challengeItem({ id, user, words }) {
  const answer = (accept) => () => post("lobby/answer", { id, accept });
  return h(
    ".item",
    h(".grow", h("b", `${user} challenges you`), h("p.hint", words)),
    button("Accept", answer(true), "primary"),
    button("Decline", answer(false)),
  );
}

/** Fills `box`, and keeps it true until the screen is left. */
export async function followLobby(box, signal) {
  const search = searchForm();
  const [news, challenges] = [h(".stack"), h(".list")];
  const account = search.element.elements.player;
  const listen = (on) => post("lobby/listen", { player: on ? account.value : null });
  const listening = toggle("Listen for challenges", false, listen);
  const signIn = [
    h("p", "Nobody is signed in to play on lichess."),
    h(".row", h("a.button.primary", { href: "/settings" }, "Sign in under Settings")),
  ];
  let listener = null;
  account.addEventListener("change", () => listening.show(listener === account.value));

  function show(lobby) {
    search.show(lobby);
    if (listener !== (listener = lobby.player) && listener !== null) account.value = listener;
    listening.show(listener === account.value);
    listening.hidden = search.element.hidden = Boolean(lobby.search) || !lobby.players.length;
    fill(
      news,
      lobby.trouble && note(sentence(lobby.trouble), "bad"),
      !lobby.players.length && signIn,
      lobby.search && [
        h("label.note.plain", searchWords(lobby.search), h("progress")),
        h(".row", button("Stop", () => post("lobby/stop"))),
      ],
    );
    fill(challenges, lobby.challenges.map(challengeItem));
  }

  const onTrouble = (error) => fill(news, note(error.message, "bad"));
  await follow("lobby", show, signal, { pause: 700, onTrouble });
  fill(box, news, challenges, search.element, listening);
}
