import { get, post, repeat } from "./api.js";
import { attempt, fill, h } from "./dom.js";

const CORNERS = ["a1", "h1", "h8", "a8"];

/** Maps the unit square onto four corners, in perspective. */
function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const det = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1;
  const p = (sx * (y3 - y2) - sy * (x3 - x2)) / det;
  const q = (sy * (x1 - x2) - sx * (y1 - y2)) / det;
  return (u, v) => {
    const w = p * u + q * v + 1 || 1;
    const along = (a, b, d) => ((b - a + p * b) * u + (d - a + q * d) * v + a) / w;
    return [along(x0, x1, x3), along(y0, y1, y3)];
  };
}

function gridPath(corners) {
  const at = projection(corners);
  const lines = Array.from({ length: 9 }, (_, n) => n / 8);
  return lines.map((t) => `M${at(t, 0)}L${at(t, 1)}M${at(0, t)}L${at(1, t)}`).join("");
}

/** The camera's view. While `editable`, it has a grid whose corners can be dragged. */
export class Viewfinder {
  editable = false;
  frame = null;
  #corners = null;
  #edits = 0;
  #dragging = false;
  #picture = h("img", { alt: "The camera's view" });
  #overlay = h("svg");
  #grid = h("path.grid");
  #handles = CORNERS.map((name, index) => this.#handle(name, index));

  constructor(signal, pause, onFrame = () => {}) {
    this.element = h(".viewfinder", h("p.empty", "Waiting for the camera"));
    fill(this.#overlay, this.#grid, this.#handles);
    const step = async () => {
      const edits = this.#edits;
      const frame = await get("camera", signal);
      if (edits === this.#edits && !this.#dragging) this.#show(frame);
      onFrame(frame);
    };
    repeat(step, pause, signal);
  }

  /** For when no board is found: corners to start from. */
  placeByHand() {
    const [width, height] = this.frame.size;
    const spots = [
      [0.25, 0.8],
      [0.75, 0.8],
      [0.75, 0.2],
      [0.25, 0.2],
    ];
    return this.#save(spots.map(([x, y]) => [x * width, y * height]));
  }

  turn() {
    return this.#save([...this.#corners.slice(1), this.#corners[0]]);
  }

  findAgain() {
    return this.#save(null);
  }

  async #save(corners) {
    this.#corners = corners;
    this.#draw();
    this.#edits++;
    await post("corners", { corners }).finally(() => this.#edits++);
  }

  #show(frame) {
    this.frame = frame;
    if (!frame.jpeg) return;
    this.#picture.src = `data:image/jpeg;base64,${frame.jpeg}`;
    if (!this.#picture.isConnected) fill(this.element, this.#picture, this.#overlay);
    this.#overlay.setAttribute("viewBox", `0 0 ${frame.size.join(" ")}`);
    this.#corners = frame.given ?? frame.corners;
    this.#draw();
  }

  #draw() {
    const shown = Boolean(this.editable && this.#corners);
    this.#overlay.classList.toggle("shown", shown);
    if (!shown) return;
    const scale = this.frame.size[0] / this.element.clientWidth;
    this.#grid.setAttribute("d", gridPath(this.#corners));
    this.#handles.forEach((handle, n) =>
      handle.setAttribute("transform", `translate(${this.#corners[n]}) scale(${scale})`),
    );
  }

  #handle(name, index) {
    let grip;
    const pointOf = ({ clientX, clientY }) =>
      new DOMPoint(clientX, clientY).matrixTransform(this.#overlay.getScreenCTM().inverse());
    const release = () => {
      if (grip) attempt(() => this.#save(this.#corners));
      grip = this.#dragging = false;
    };
    const onpointerdown = (event) => {
      const { x, y } = pointOf(event);
      grip = [this.#corners[index][0] - x, this.#corners[index][1] - y]; // So a finger need not hide it.
      this.#dragging = true;
      event.currentTarget.setPointerCapture(event.pointerId);
    };
    const onpointermove = (event) => {
      if (!grip) return;
      const { x, y } = pointOf(event);
      this.#corners[index] = [x + grip[0], y + grip[1]].map((value, axis) =>
        Math.max(0, Math.min(this.frame.size[axis], value)),
      );
      this.#draw();
    };
    const events = { onpointerdown, onpointermove, onpointerup: release, onpointercancel: release };
    return h(
      "g.handle",
      { "data-corner": name, ...events },
      h("circle.reach", { r: 30 }),
      h("circle", { r: 13 }),
      h("text", { y: -19 }, name),
    );
  }
}
