import { get } from "./api.js";
import { button, card, fill, h } from "./dom.js";
import { Review, uploadTag } from "./review.js";
import { count, dateText, score, title } from "./words.js";

function row(game) {
  const finished = game.state === "finished";
  const facts = [
    dateText(game.date),
    finished ? count(Math.ceil(game.plies / 2), "move") : game.state,
    game.reason,
  ];
  const tags = [
    finished && (game.doubtful || !game.complete) && h("span.tag.warn", "To review"),
    uploadTag(game.upload),
  ];
  return h(
    "a.item",
    { href: game.state === "in progress" ? "/" : `/games/${game.id}` },
    h("span.score", game.result === "*" ? "–" : score(game.result)),
    h(".grow", h("b", title(game)), h("p.hint", facts.filter(Boolean).join(" · "))),
    h(".tags", tags),
  );
}

export async function showGames(main, { signal, id }) {
  if (id) return new Review(main, `games/${id}`, signal).follow();
  const [list, foot] = [h(".list"), h(".row")];

  async function load(before = "") {
    const { games, more } = await get(`games?before=${before}`, signal);
    list.append(...games.map(row));
    if (!before && !games.length)
      fill(list, h("p.empty", "No games yet. Those played on the clock appear here."));
    fill(foot, more && button("Earlier games", () => load(games.at(-1).id)));
  }

  await load();
  fill(main, h(".narrow", card("Games", list, foot)));
}
