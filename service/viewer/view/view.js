// The picture of the open world. It is drawn again only when something has changed.
import * as THREE from "three";
import { complain } from "../notices.js";
import { BALL_ID } from "../tools/blows.js";
import { GRIP_ID } from "../tools/grip.js";
import { BalanceOverlay } from "./balance.js";
import { Bodies } from "./bodies.js";
import { Doll, Mould } from "./doll.js";
import { Figure } from "./figure.js";
import { cornersToSee } from "./framing.js";
import { tint } from "./materials.js";
import { Models } from "./models.js";
import { Orbit } from "./orbit.js";
import { Overlays } from "./overlays.js";
import { readPosition } from "poseblend/three";
import { Puppet } from "./puppet.js";
import { Stage } from "./stage.js";

const SMALL_CAST = 8;
const READABLE = 0.27; // The least share of the picture's height that one of a small cast gets at first.

export class View extends EventTarget {
  figures = new Map();
  bodies = new Bodies();
  overlays = new Overlays();
  shows = { result: true, target: true, colliders: false, balance: false };
  followed = null; // The id of what the camera stays on.
  moment = null; // What was last drawn.
  stale = true;
  #models;
  #moulds = new Map(); // By asset.
  #cast = new THREE.Group();
  #framed = false;
  #framedEmpty = false;
  #partsChanged = false;
  #newcomer = null;
  #tinted = 0;
  #drawnAt = 0;

  constructor(canvas, session) {
    super();
    Object.assign(this, { canvas, session });
    this.stage = new Stage(canvas);
    this.orbit = new Orbit(canvas, () => this.redraw());
    this.#models = new Models(session.client, this.stage.renderer);
    this.balance = new BalanceOverlay(this);
    this.overlays.group.add(this.balance.group);
    this.stage.scene.add(this.#cast, this.bodies.group, this.overlays.group);
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
    session.on("poses world selected", () => this.redraw());
    session.on("parts", () => (this.#partsChanged = this.stale = true));
    session.on("opened", () => this.#empty());
    session.on("open", () => this.#connected());
    this.stage.renderer.setAnimationLoop((now) => this.#tick(now));
  }

  /** Whether every actor has its meshes, or is known to have none. */
  get loaded() {
    return (
      this.moment !== null &&
      !this.#partsChanged &&
      [...this.figures.values()].every((each) => each.look || each.failed)
    );
  }

  redraw() {
    this.stale = true;
  }

  show(layer, shown) {
    this.shows[layer] = shown;
    this.session.wantLayers(this.shows.target || this.shows.colliders);
    this.balance.refresh();
    this.redraw();
  }

  boxOf(id) {
    return this.figures.get(id)?.box(this.moment) ?? this.bodies.box(this.moment, id);
  }

  /** As the server last had it, which for a newcomer is before it is drawn. */
  latestBoxOf(id) {
    const [part, { newest }] = [this.session.parts.get(id), this.session.stream];
    return part.actor ? (this.figures.get(id) ?? new Figure(part)).box(newest) : this.bodies.box(newest, id);
  }

  /** The point under a character. */
  standingPlace(id) {
    const low = this.boxOf(id).min.y;
    return this.middleOf(id).setY(Math.abs(low) < 0.1 ? 0 : low);
  }

  /** The id of the character that is nearest to the camera, by preference one that is in the picture. */
  get foremost() {
    const rank = (figure) => {
      const point = this.middleOf(figure.id)?.project(this.orbit.camera);
      return !point ? 3 : Math.max(...point.toArray().map(Math.abs)) < 1 ? point.z : 2;
    };
    return [...this.figures.values()].sort((a, b) => rank(a) - rank(b))[0]?.id;
  }

  /** Where a node is drawn, or for an actor its hips. */
  middleOf(id) {
    return this.moment && readPosition(this.moment, this.figures.get(id)?.middle ?? id);
  }

  frameAll(atOnce = false) {
    if (!this.moment) return;
    if (!atOnce) this.follow(null);
    const parts = [...this.session.parts.values()].filter(({ id }) => !BALL_ID.test(id) && !GRIP_ID.test(id));
    const things = parts.map(({ id, body }) => ({ box: this.boxOf(id), isLoose: body?.type === "dynamic" }));
    this.orbit.frame(cornersToSee(things, this.session.stream.world.ground), atOnce);
    if (atOnce) this.#comeCloser();
  }

  /** On a narrow screen, all of a level would make specks of its people. */
  #comeCloser() {
    this.orbit.update(0, null);
    const figure = this.figures.size <= SMALL_CAST && this.figures.get(this.foremost);
    if (!figure?.capsules.length) return;
    const middle = this.middleOf(figure.id);
    const share = (figure.height * this.pixelsPerMetre(middle)) / this.canvas.clientHeight;
    if (share >= READABLE) return;
    const { camera, focus } = this.orbit;
    const backward = camera.position.clone().sub(focus);
    const distance = (camera.position.distanceTo(middle) * share) / READABLE;
    this.orbit.lookAt(middle.setY(middle.y + figure.height / 2), distance, backward);
  }

  /** Stays on a node, and with `closely` first glides up to it once it is drawn. Null lets go. */
  follow(id, closely = true) {
    this.followed = id;
    this.#newcomer = closely ? id : null;
    this.dispatchEvent(new Event("followed"));
  }

  #frameOne(id) {
    const box = this.moment && this.boxOf(id);
    if (box && !box.isEmpty())
      this.orbit.lookAt(box.getCenter(new THREE.Vector3()), 2.4 * box.getSize(new THREE.Vector3()).length());
  }

  /** A point's place on the canvas, in CSS pixels. */
  project(point) {
    const { x, y } = point.clone().project(this.orbit.camera);
    return { x: ((1 + x) / 2) * this.canvas.clientWidth, y: ((1 - y) / 2) * this.canvas.clientHeight };
  }

  /** At a point's distance from the camera. */
  pixelsPerMetre(point) {
    const { camera } = this.orbit;
    const slope = Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
    return this.canvas.clientHeight / (2 * slope * camera.position.distanceTo(point));
  }

  /** The ray through a pointer event's place. */
  raycasterAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(
      new THREE.Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.orbit.camera,
    );
    return raycaster;
  }

  #tick(now) {
    const seconds = Math.min((now - this.#drawnAt) / 1000, 0.5);
    const moment = this.session.stream?.sample(now) ?? null;
    this.#drawnAt = now;
    if (moment?.time !== this.moment?.time) this.redraw();
    this.moment = moment;
    if (this.#partsChanged) this.#matchParts();
    // A world that is opened empty is framed again when something comes into it.
    if ((!this.#framed || (this.#framedEmpty && this.session.parts.size)) && this.loaded) {
      if (this.followed === null) this.frameAll(!this.#framed);
      this.#framed = true;
      this.#framedEmpty = !this.session.parts.size;
      this.redraw();
    }
    if (this.#newcomer !== null && this.loaded && this.middleOf(this.#newcomer)) {
      this.#frameOne(this.#newcomer);
      this.#newcomer = null;
    }
    this.orbit.update(seconds, this.#followedPoint());
    if (this.stale) this.#draw();
  }

  /** Over the hips, at half the height of a figure as it stands or lies. */
  #followedPoint() {
    const point = this.followed === null ? null : this.middleOf(this.followed);
    const figure = this.figures.get(this.followed);
    if (!point || !figure) return point;
    // Without capsules, a box takes every vertex to find.
    return figure.capsules.length
      ? point.setY(figure.box(this.moment).getCenter(new THREE.Vector3()).y)
      : point.setY(point.y + figure.height / 2);
  }

  #draw() {
    const { camera, focus } = this.orbit;
    const ready = this.moment !== null && this.#framed;
    this.stale = false;
    this.#cast.visible = this.bodies.group.visible = this.overlays.group.visible = ready;
    if (ready) {
      const frustum = new THREE.Frustum().setFromProjectionMatrix(
        camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
      );
      for (const mould of this.#moulds.values()) mould.clear();
      for (const figure of this.figures.values()) figure.update(this.moment, frustum, this.shows);
      this.bodies.update(this.moment, this.shows);
      this.overlays.update(this.moment, this);
      this.balance.update(this.moment);
    }
    this.stage.render(camera, focus);
  }

  #matchParts() {
    const { parts, actors } = this.session;
    this.#partsChanged = false;
    this.bodies.setParts(parts);
    this.#dropFigures((figure) => parts.get(figure.id)?.actor?.asset !== figure.part.actor.asset);
    for (const part of actors) {
      if (this.figures.has(part.id)) this.figures.get(part.id).part = part;
      else this.#addFigure(part);
    }
    // Not while a world is opening: it may need the same models as the last one.
    if (!actors.length) return;
    const used = new Set(actors.map((part) => part.actor.asset));
    this.#models.keepOnly(used);
    for (const [asset, mould] of this.#moulds) if (!used.has(asset) && this.#moulds.delete(asset)) mould.dispose();
  }

  #dropFigures(condition) {
    for (const [id, figure] of this.figures) if (condition(figure) && this.figures.delete(id)) figure.look?.dispose?.();
  }

  #lookOf({ id, asset }, model, colour) {
    if (asset.format === "gltf" || (asset.has_mesh && asset.format !== "mannequin"))
      return new Puppet(model, id, this.#cast);
    if (!this.#moulds.has(asset.id)) this.#moulds.set(asset.id, new Mould(model, this.#cast));
    return new Doll(this.#moulds.get(asset.id), id, colour);
  }

  async #addFigure(part) {
    const figure = new Figure(part);
    const colour = tint(this.#tinted++);
    this.figures.set(part.id, figure);
    try {
      figure.asset = await this.session.asset(part.actor.asset);
      const model = await this.#models.load(figure.asset);
      if (this.figures.get(part.id) !== figure) return;
      figure.look = this.#lookOf(figure, model, colour);
      figure.failed = figure.look.isEmpty;
    } catch (error) {
      figure.failed = true;
      complain(`The meshes of ${part.id} cannot be drawn, so only its ragdoll is. ${error.message}`);
    }
    this.redraw();
  }

  #empty() {
    this.#dropFigures(() => true);
    this.moment = null;
    this.#tinted = 0;
    this.#framed = false;
    this.follow(null);
  }

  #connected() {
    const { ground } = this.session.stream.world;
    this.stage.showGround(ground);
    this.orbit.keepAboveGround(ground);
    this.#dropFigures((figure) => figure.failed); // It may only have lacked a server.
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    this.stage.resize(width, height);
    this.orbit.camera.aspect = width / height;
    this.orbit.camera.updateProjectionMatrix();
    this.#draw(); // At once, since resizing has cleared the canvas.
  }
}
