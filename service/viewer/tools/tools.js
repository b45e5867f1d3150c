// What the pointer does in the view, and the controls that float over it.
import { byId, element, setText } from "../dom.js";
import { readable } from "../names.js";
import { attempt, notify, remindIfPaused } from "../notices.js";
import { boneLabel } from "../session.js";
import { pick } from "../view/picking.js";
import { BLAST, blast, hit, throwBall } from "./blows.js";
import { Grip } from "./grip.js";

const DRAG_PIXELS = 5;
const HAS_KEYS = !matchMedia("(hover: none)").matches;
const CLICK = HAS_KEYS ? "Click" : "Tap";
const HINTS = {
  hit: `${CLICK} a character to hit it there. Drag to look around.`,
  ball: `${CLICK} anything to throw a ball at it.`,
  blast: `${CLICK} the floor beside someone to set off a blast.`,
  grab: "Drag a limb or a crate. Let go to drop it.",
  go: `${CLICK} a character, then a place: twice to run.${HAS_KEYS ? " Or steer with W A S D, and Shift." : ""}`,
  select: `${CLICK} a body or a bone to inspect it.`,
};
const WITH_STRENGTH = ["hit", "ball", "blast"];

export class Tools {
  #view;
  #session;
  #steering;
  #label = element("div", { className: "label", hidden: true });
  #pressed = null;
  #grip = null;

  constructor(view, steering) {
    this.#view = view;
    this.#session = view.session;
    this.#steering = steering;
    const { canvas } = view;
    byId("marks").append(this.#label);
    // Before the camera's own listener, which must not orbit while something is dragged.
    canvas.addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
    canvas.addEventListener("pointermove", (event) => this.#moved(event));
    canvas.addEventListener("pointerup", (event) => this.#pressed && this.#clicked(event));
    canvas.addEventListener("lostpointercapture", (event) => event.isPrimary && this.#letGo());
    canvas.addEventListener("dblclick", (event) => this.tool === "go" && this.#go(this.#under(event), true));
    canvas.addEventListener("pointerleave", () => (this.#label.hidden = true));
    addEventListener("pagehide", () => this.#grip?.drop());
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

  chooseNext() {
    const radios = [...document.querySelectorAll("[name=tool]")];
    radios[(radios.findIndex((each) => each.checked) + 1) % radios.length].click();
  }

  /** Uses a tool without the pointer: on the selection, or else on the character that is nearest. */
  useOnSelection(tool) {
    const view = this.#view;
    if (!view.moment) return;
    const id = this.#session.selection?.id ?? view.foremost;
    if (id === undefined) return this.#use(tool, { id: null, point: view.orbit.focus.clone() });
    const figure = view.figures.get(id);
    const bone = this.#session.selection?.bone ?? figure?.asset?.roles.chest ?? figure?.capsules[0]?.bone;
    const capsule = figure?.placedCapsules(view.moment).find((each) => each.bone === bone);
    const point = capsule ? capsule.a.lerp(capsule.b, 0.5) : view.middleOf(bone === undefined ? id : `${id}.${bone}`);
    if (point) this.#use(tool, { id, bone, point });
  }

  #under(event, exact = true) {
    return pick(this.#view, this.#view.raycasterAt(event), exact);
  }

  #press(event) {
    this.#pressed = event.isPrimary && event.button === 0 ? event : null;
    if (!this.#pressed || this.tool !== "grab" || event.shiftKey) return;
    const target = this.#under(event);
    if (!isMovable(this.#session.parts.get(target.id))) return;
    this.#pressed = null;
    this.#grip = new Grip(this.#view, target);
    this.#view.orbit.holdStill(true);
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.#view.canvas.style.cursor = "grabbing";
    this.#label.hidden = true;
    if (this.#session.selection?.id !== target.id) this.#session.select(target.id);
    remindIfPaused(this.#session);
  }

  #letGo() {
    this.#grip?.release();
    this.#grip = null;
    this.#view.orbit.holdStill(false);
    this.#view.canvas.style.cursor = "";
  }

  #clicked(event) {
    this.#pressed = null;
    this.#label.hidden = true;
    if (this.#view.moment) this.#use(event.shiftKey ? "select" : this.tool, this.#under(event));
  }

  async #use(tool, target) {
    const [view, session] = [this.#view, this.#session];
    const strength = byId("power").valueAsNumber;
    const part = session.parts.get(target.id);
    if (tool === "select") return session.select(part?.id ?? null, target.bone ?? null);
    if (tool === "go") return this.#go(target, false);
    if (tool === "hit" || tool === "grab") {
      if (!part) return;
      if (session.selection?.id !== part.id) session.select(part.id);
      if (!isMovable(part)) return notify(whyImmovable(part, view.figures.get(part.id)?.asset), 4);
    }
    const blow = await attempt(() => ({ hit, blast, ball: throwBall })[tool]?.(view, target, strength));
    if (!blow) return;
    if (blow.size) this.#mark(blow);
    remindIfPaused(session);
  }

  #go({ id, point, isFloor }, runs) {
    if (this.#session.parts.get(id)?.actor) this.#session.select(id);
    else if (id !== null || isFloor) this.#steering.sendTo(point, runs);
  }

  #moved(event) {
    if (this.#grip) return event.isPrimary && this.#grip.moveAlong(this.#view.raycasterAt(event).ray);
    const pressed = this.#pressed;
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > DRAG_PIXELS)
      this.#pressed = null;
    const { id, bone } = event.buttons ? { id: null } : this.#under(event, false);
    const asset = this.#view.figures.get(id)?.asset;
    this.#label.hidden = id === null;
    this.#view.canvas.style.cursor = cursorFor(this.tool, this.#session.parts.get(id));
    if (id === null) return;
    setText(this.#label, readable(id) + (asset && bone !== undefined ? ` · ${boneLabel(asset, bone)}` : ""));
    Object.assign(this.#label.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
  }

  /** A ring where it struck, as large as its `reach` if it has one, with the size of the blow and its way. */
  #mark({ point, size, direction, reach }) {
    const view = this.#view;
    const { x, y } = view.project(point);
    const toLeft = direction && view.project(point.clone().add(direction)).x < x;
    const text = `${Number(size.toPrecision(3))} N·s`;
    const mark = element(
      "div",
      { className: reach ? "mark blast" : "mark" },
      !direction ? text : toLeft ? `← ${text}` : `${text} →`,
    );
    mark.onanimationend = (event) => event.pseudoElement || mark.remove();
    Object.assign(mark.style, { left: `${x}px`, top: `${y}px` });
    if (reach) mark.style.setProperty("--size", `${2 * reach * view.pixelsPerMetre(point)}px`);
    byId("marks").append(mark);
  }

  #describe() {
    const session = this.#session;
    const empty = session.id === null || (session.stream.status && !session.parts.size);
    const lack = session.id === null ? "There is no world yet." : "This world is empty.";
    byId("strength").hidden = !WITH_STRENGTH.includes(this.tool);
    setText(byId("power-value"), `${byId("power").value * (this.tool === "blast" ? BLAST : 1)} N·s`);
    setText(byId("hint"), empty ? `${lack} Drop a .glb, .fbx or .bvh here, or add a mannequin.` : HINTS[this.tool]);
  }
}

const isMovable = (part) => Boolean(part?.actor?.capsules.length) || part?.body?.type === "dynamic";

function whyImmovable({ id, actor, body }, asset) {
  if (actor && !asset?.roles.hips && asset?.roles.hips !== 0)
    return `${id} has no skeleton, so nothing moves it but its clips.`;
  if (actor) return `${id} has no ragdoll, so nothing moves it. Switch on Ragdoll in its panel.`;
  return body
    ? `${id} is ${body.type}, so nothing moves it. Only a dynamic Body gives way.`
    : `${id} has no body to move.`;
}

function cursorFor(tool, part) {
  if (tool === "grab") return isMovable(part) ? "grab" : "";
  if (tool === "select" || (tool === "go" && part?.actor)) return part ? "pointer" : "";
  return part || tool !== "hit" ? "crosshair" : "";
}
