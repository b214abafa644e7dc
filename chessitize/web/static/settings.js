import { get, post, repeat } from "./api.js";
import {
  attempt,
  away,
  button,
  card,
  field,
  fill,
  fold,
  form,
  h,
  note,
  toast,
  toggle,
} from "./dom.js";
import { count } from "./words.js";

/** Back from lichess, with its answer in the address. */
async function finishSignIn() {
  const answer = Object.fromEntries(new URLSearchParams(location.search));
  history.replaceState(null, "", location.pathname);
  if (answer.error) throw new Error("The sign-in was cancelled.");
  if (answer.code) toast(`Signed in as ${(await post("sign-in/finish", answer)).account}`);
}

async function showAccounts(box) {
  const { owner, players, token_forms: forms } = await get("players");
  const change = (path, fields) => post(path, fields).then(() => showAccounts(box));

  function account({ name, linked, account, source }, ...more) {
    const signIn = async () => location.assign((await post("sign-in", { name })).url);
    const paste = form(
      ({ token }) => change("sign-in/token", { name, token }),
      field("Token", { name: "token", type: "password", required: true }),
      h(
        ".row",
        h("button", "Use this token"),
        away("Make a token", name ? forms.player : forms.owner),
      ),
    );
    const state = linked
      ? h("span.tag.good", account || "Signed in")
      : button("Sign in with lichess", signIn, "primary");
    const signOut = linked && !source && button("Sign out", () => change("sign-out", { name }));
    const options = [!linked && paste, more, signOut && h(".row", signOut)];
    return h(
      ".account",
      h(".spread", h("b.grow", name ?? "The clock's owner"), state),
      source
        ? h("p.hint", `The token comes from ${source}.`)
        : fold(linked ? "Options" : "Paste a token, and more", options),
    );
  }

  const player = (each) =>
    account(
      each,
      toggle("Their games may be published", each.publish, (publish) =>
        post("players", { name: each.name, publish }),
      ),
      h(
        ".row",
        button(
          "Remove",
          () => confirm(`Remove ${each.name}?`) && change("players/remove", { name: each.name }),
          "danger",
        ),
      ),
    );
  const add = form(
    (fields) => change("players", fields),
    h(
      ".row",
      h("input", {
        name: "name",
        required: true,
        maxlength: 80,
        placeholder: "Name",
        "aria-label": "New player",
      }),
      h("button", "Add a player"),
    ),
  );
  fill(
    box,
    card(
      "lichess",
      h("p.hint", "Finished games go to the owner's account, and to those of players who sign in."),
      account(owner),
    ),
    card("Players", players.map(player), add),
  );
}

async function showAccess(box) {
  const { spectators, phones } = await get("access");
  const unpair = () => post("access/unpair-others").then(() => showAccess(box));
  fill(
    box,
    card(
      "Phones",
      toggle("Anyone on this network may watch the board", spectators, (allowed) =>
        post("access/spectators", { allowed }),
      ),
      h(
        ".spread",
        h("span.hint", `${count(phones, "phone")} paired`),
        phones > 1 && button("Unpair the others", unpair),
      ),
    ),
  );
}

function showNetworks(box, signal) {
  const [news, list] = [h(".stack"), h(".list")];
  const join = form(
    async (fields) => {
      await post("networks", fields);
      toast("Saved. Join that network yourself to keep using this page.");
      join.reset();
    },
    h(
      ".pair",
      field("Network", { name: "ssid", required: true, maxlength: 32 }),
      field("Password", { name: "password", type: "password" }),
    ),
    h(".row", h("button.primary", "Add and join")),
  );

  async function look() {
    const survey = await get("networks", signal);
    const names = new Set([...survey.known, ...survey.nearby.map((network) => network.ssid)]);
    const row = (name) => {
      const seen = survey.nearby.find((network) => network.ssid === name);
      const forget = () =>
        confirm(`Forget ${name}?`) && post("networks/forget", { name }).then(look);
      const choose = () => ((join.elements.ssid.value = name), join.elements.password.focus());
      return h(
        ".item",
        h(
          ".grow",
          h("b", name),
          h(
            "p.hint",
            seen ? `Signal ${seen.signal}%${seen.secured ? "" : " · open"}` : "Out of range",
          ),
        ),
        seen?.joined && !survey.hotspot && h("span.tag.good", "Joined"),
        survey.known.includes(name)
          ? button("Forget", forget, "quiet")
          : button("Choose", choose, "quiet"),
      );
    };
    fill(
      news,
      note(
        survey.hotspot &&
          `The clock is its own hotspot, ${survey.hotspot}. Games wait until it is online.`,
        "plain",
      ),
      note(survey.news, "plain"),
    );
    fill(list, [...names].map(row));
  }

  fill(box, card("Wi-Fi", news, list, join));
  repeat(look, 5000, signal, (error) => fill(news, note(error.message, "bad")));
}

export async function showSettings(main, { site, signal }) {
  const [accounts, access, networks] = [h(".stack"), h(".stack"), h(".stack")];
  fill(main, h(".narrow.stack", accounts, access, networks));
  if (location.search) {
    fill(accounts, card("Signing in", h("progress")));
    await attempt(finishSignIn);
  }
  if (site.wifi) showNetworks(networks, signal);
  await Promise.all([showAccounts(accounts), site.network && showAccess(access)]);
}
