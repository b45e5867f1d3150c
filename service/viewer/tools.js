// What the pointer does in the view, and the controls that float over it.
import { hit, throwBall } from "./blows.js";
import { byId, element, setText } from "./dom.js";
import { attempt, notify } from "./notices.js";
import { boneLabel } from "./session.js";
import { pick } from "./view/picking.js";

const DRAG_PIXELS = 5;
const HINTS = {
  hit: "Click a character to hit it there. Drag to look around.",
  ball: "Click anything to throw a ball at it.",
  select: "Click a body or a bone to inspect it.",
};

export class Tools {
  #view;
  #session;
  #label = element("div", { className: "label", hidden: true });
  #pressed = null;

  constructor(view) {
    this.#view = view;
    this.#session = view.session;
    const { canvas } = view;
    byId("marks").append(this.#label);
    canvas.addEventListener(
      "pointerdown",
      (event) => (this.#pressed = event.isPrimary && event.button === 0 ? event : null),
    );
    canvas.addEventListener("pointermove", (event) => this.#moved(event));
    canvas.addEventListener("pointerup", (event) => this.#pressed && this.#clicked(event));
    canvas.addEventListener("pointerleave", () => (this.#label.hidden = true));
    for (const layer of Object.keys(view.shows)) {
      const box = byId(`show-${layer}`);
      box.onchange = () => view.show(layer, box.checked);
      box.onchange();
    }
    byId("tools").oninput = () => this.#describe();
    this.#session.on("parts", () => this.#describe());
    this.#describe();
  }

  get tool() {
    return document.querySelector("[name=tool]:checked").value;
  }

  /** Uses a tool without the pointer: on the selection, or else on the character nearest the middle of the view. */
  useOnSelection(tool) {
    const view = this.#view;
    if (!view.moment) return;
    const away = (figure) => figure.bounds.center.distanceTo(view.orbit.focus);
    const id = this.#session.selection?.id ?? [...view.figures.values()].sort((a, b) => away(a) - away(b))[0]?.id;
    if (id === undefined) return this.#use(tool, { id: null, point: view.orbit.focus.clone() });
    const figure = view.figures.get(id);
    const bone = this.#session.selection?.bone ?? figure?.asset?.roles.chest ?? figure?.capsules[0]?.bone;
    const capsule = figure?.placedCapsules(view.moment).find((each) => each.bone === bone);
    const point = capsule ? capsule.a.lerp(capsule.b, 0.5) : view.middleOf(bone === undefined ? id : `${id}.${bone}`);
    if (point) this.#use(tool, { id, bone, point });
  }

  #clicked(event) {
    this.#pressed = null;
    this.#label.hidden = true;
    if (this.#view.moment)
      this.#use(event.shiftKey ? "select" : this.tool, pick(this.#view, this.#view.raycasterAt(event), true));
  }

  async #use(tool, target) {
    const session = this.#session;
    const strength = byId("power").valueAsNumber;
    const part = session.parts.get(target.id);
    if (tool === "select") return session.select(part?.id ?? null, target.bone ?? null);
    if (tool === "hit") {
      if (!part) return;
      if (session.selection?.id !== part.id) session.select(part.id);
      if (!part.actor && part.body?.type !== "dynamic")
        return notify(`${part.id} has no dynamic body, so a hit does not move it.`, 3);
      const size = await attempt(() => hit(this.#view, target, strength));
      if (size === undefined) return;
      this.#mark(target.point, `${Number(size.toPrecision(3))} N·s`);
    } else if (!(await attempt(() => throwBall(this.#view, target, strength)))) return;
    remindIfPaused(session);
  }

  #moved(event) {
    const pressed = this.#pressed;
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > DRAG_PIXELS)
      this.#pressed = null;
    const { id, bone } = event.buttons ? { id: null } : pick(this.#view, this.#view.raycasterAt(event), false);
    const asset = this.#view.figures.get(id)?.asset;
    this.#label.hidden = id === null;
    this.#view.canvas.style.cursor =
      id !== null || this.tool === "ball" ? (this.tool === "select" ? "pointer" : "crosshair") : "";
    if (id === null) return;
    setText(this.#label, asset && bone !== undefined ? `${id} · ${boneLabel(asset, bone)}` : id);
    Object.assign(this.#label.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
  }

  #mark(point, text) {
    const { x, y } = this.#view.project(point);
    const mark = element("div", { className: "mark" }, text);
    mark.onanimationend = (event) => event.pseudoElement || mark.remove();
    Object.assign(mark.style, { left: `${x}px`, top: `${y}px` });
    byId("marks").append(mark);
  }

  #describe() {
    const session = this.#session;
    const empty = session.id === null || (session.stream.status && !session.parts.size);
    const invitation =
      session.id === null
        ? "There is no world yet. Drop a .glb, .fbx or .bvh here, or add a mannequin."
        : "This world is empty. Drop a .glb, .fbx or .bvh here, or add a mannequin.";
    setText(byId("power-value"), `${byId("power").value} N·s`);
    setText(byId("hint"), empty ? invitation : HINTS[this.tool]);
  }
}

export function remindIfPaused(session) {
  if (!session.running) notify("The world is paused. Run or step it to see what happens.", 3);
}
