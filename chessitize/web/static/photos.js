import { get, go, post, put, remove } from "./api.js";
import { attempt, button, card, field, fill, fold, form, h, icon, note, sleep } from "./dom.js";
import { Review } from "./review.js";
import { count, score, title } from "./words.js";

export const showPhotos = (main, { signal, id }) =>
  id ? showUpload(main, id, signal) : showDrop(main, signal);

function showProgress(main, label) {
  const bar = h("progress", { "aria-label": label });
  fill(main, h(".narrow", card(label, bar)));
  return bar;
}

/** The files in a drop, with those inside any folder. */
async function dropped(entries) {
  const files = [];
  for (const entry of entries.filter(Boolean)) {
    if (entry.isFile) files.push(await new Promise((...settle) => entry.file(...settle)));
    const reader = entry.isDirectory && entry.createReader();
    for (
      let found;
      reader && (found = await new Promise((...settle) => reader.readEntries(...settle))).length;
    ) {
      files.push(...(await dropped(found.filter((child) => child.isFile))));
    }
  }
  return files;
}

async function send(main, files, signal) {
  const sizes = files.map((file) => file.size);
  const { id, piece } = await post("photos", { names: files.map((file) => file.name), sizes });
  const bar = showProgress(main, `Sending ${count(files.length, "file")}`);
  bar.max = sizes.reduce((sum, size) => sum + size, 1);
  try {
    for (const [number, file] of files.entries()) {
      for (let offset = 0; offset < file.size; offset += piece) {
        const bytes = file.slice(offset, offset + piece);
        const sendPiece = () => put(`photos/${id}/files/${number}/${offset}`, bytes, signal);
        await sendPiece().catch(() => sleep(2000).then(sendPiece));
        bar.value += bytes.size;
      }
    }
  } catch (error) {
    remove(`photos/${id}`).catch(() => {});
    if (!signal.aborted) go("/photos", { replace: true });
    throw error;
  }
  go(`/photos/${id}`);
}

async function showDrop(main, signal) {
  const about = await get("photos", signal);
  const isUseful = ({ name }) =>
    !name.startsWith(".") && about.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  const take = (files) =>
    files.length && send(main, files.some(isUseful) ? files.filter(isUseful) : files, signal);
  const onchange = ({ target }) =>
    attempt(() => take([...target.files])).then(() => (target.value = ""));
  const input = h("input", {
    type: "file",
    multiple: true,
    accept: `image/*,video/*,${about.suffixes}`,
    onchange,
  });
  const hover = (over) => (event) => (event.preventDefault(), zone.classList.toggle("over", over));
  function ondrop(event) {
    hover(false)(event);
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    attempt(async () => take(await dropped(entries)));
  }
  const zone = h(
    "label.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    input,
    icon("M12 16V4M7 9l5-5 5 5M4 16v4h16v-4"),
    h("b", "Choose pictures or a video"),
    h("span.hint", "or drop them here"),
  );
  const limits = `Up to ${about.most_files} pictures of ${about.picture_mb} MB each, and ${about.total_mb / 1000} GB in all.`;
  const row = (upload) =>
    h(
      "a.item",
      { href: `/photos/${upload.id}` },
      h("span.score", upload.result && upload.result !== "*" ? score(upload.result) : "–"),
      h(
        ".grow",
        h("b", title(upload)),
        h("p.hint", `${count(upload.names.length, "file")} · ${upload.names[0]}`),
      ),
      !upload.result && h("span.tag", "Not read"),
    );
  fill(
    main,
    h(
      ".narrow.stack",
      card(
        "A game from photos",
        h("p", "Take one picture of the start position, and one after each move."),
        zone,
        h("p.hint", limits),
      ),
      about.uploads.length > 0 && card("Earlier uploads", h(".list", about.uploads.map(row))),
    ),
  );
}

async function finished(main, path, label, signal) {
  const bar = showProgress(main, label);
  for (;;) {
    const upload = await get(path, signal);
    if (!upload.working) return upload;
    if (upload.progress) bar.value = upload.progress;
    await sleep(300);
  }
}

async function showUpload(main, id, signal) {
  const path = `photos/${id}`;
  const discard = button(
    "Delete",
    async () => {
      if (confirm("Delete these files and their game?"))
        await remove(path).then(() => go("/photos"));
    },
    "danger",
  );
  let upload = await get(path, signal);
  if (!upload.order && !upload.working && !upload.error) {
    await post(`${path}/sort`).catch((error) => (upload.error = error.message));
  }
  if (!upload.error)
    upload = await finished(
      main,
      path,
      upload.order ? "Reading the game" : "Sorting the pictures",
      signal,
    );
  if (!upload.order)
    return fill(main, h(".narrow", card("", note(upload.error, "bad"), h(".row", discard))));
  if (!upload.plies || location.search === "?order") return showOrder(main, upload, discard);
  const reorder = h(
    "a.button",
    { href: `/${path}?order` },
    upload.video ? "Read again" : "Change the order",
  );
  await new Review(main, path, signal).follow(h(".row", reorder, discard));
}

function showOrder(main, upload, discard) {
  const path = `photos/${upload.id}`;
  const order = [...upload.order];
  const [grid, leftOut] = [h(".thumbs"), h(".row")];
  let held;

  function move(from, to) {
    const taken = order.splice(from, 1);
    if (to !== null) order.splice(Math.max(0, to), 0, ...taken);
    draw();
  }

  function thumb(number, place) {
    const name = upload.names[number];
    const tool = (text, label, to) =>
      button(text, () => move(place, to), "quiet", { "aria-label": `${label}: ${name}` });
    const drag = {
      draggable: "true",
      ondragstart: () => (held = place),
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => (event.preventDefault(), move(held, place)),
    };
    return h(
      "figure",
      drag,
      h("img", {
        src: `/api/${path}/previews/${number}.jpg`,
        alt: "",
        loading: "lazy",
        draggable: "false",
      }),
      h("span.tag", place ? `${place}` : "Start"),
      h("figcaption", name),
      h(
        ".row",
        tool("‹", "Earlier", place - 1),
        tool("×", "Leave out", null),
        tool("›", "Later", place + 1),
      ),
    );
  }

  function draw() {
    fill(grid, order.map(thumb));
    const putBack = (name, number) =>
      !order.includes(number) && button(`+ ${name}`, () => (order.push(number), draw()), "chip");
    fill(leftOut, upload.names.map(putBack));
  }

  async function read({ fen }) {
    await post(`${path}/read`, { order, fen });
    go(`/${path}`, { replace: true });
  }

  if (!upload.video) draw();
  const reverse = !upload.video && button("Reverse", () => (order.reverse(), draw()));
  const top = form(
    read,
    note(upload.error, "bad"),
    h(
      "p.hint",
      upload.video
        ? upload.names[0]
        : "The start position comes first. Drag a picture, or use its arrows.",
    ),
    fold(
      "Start position",
      field("FEN, “scan” for any position, or empty if lined up", { name: "fen", value: upload.fen }),
    ),
    h(".row", h("button.primary", "Read the game"), reverse, discard),
  );
  fill(
    main,
    h(".stack", card(upload.video ? "Read the video" : "Check the order", top), grid, leftOut),
  );
}
