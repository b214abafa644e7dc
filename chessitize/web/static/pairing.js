import { post } from "./api.js";
import { attempt, card, field, fill, form, h } from "./dom.js";

async function pair({ code }) {
  await post("pair", { code });
  location.replace(location.pathname === "/pair" ? "/" : location.pathname);
}

export function showPairing(main) {
  const scanned = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  const input = {
    name: "code",
    inputmode: "numeric",
    maxlength: 7,
    required: true,
    placeholder: "000 000",
  };
  const steps = h(
    "ol",
    h(
      "li",
      "On the clock, press + until it shows ",
      h("b", "Pair a phone"),
      ". Pause a running game first.",
    ),
    h("li", "Press select, then scan the QR code or type the six digits."),
  );
  const entry = form(pair, field("Code", input), h("button.primary", "Pair"));
  fill(main, h(".narrow.pairing", card("Pair with the clock", steps, entry)));
  if (scanned) attempt(() => pair({ code: scanned }));
}
