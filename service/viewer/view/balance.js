// The overlay of balance: each character's centre of mass, the support under it, and where it steps next.
import * as THREE from "three";
import { themeColour } from "../dom.js";
import { latestOnly, sleep } from "../sending.js";
import { Batch } from "./batch.js";

const UP = THREE.Object3D.DEFAULT_UP;
const MOST_CHARACTERS = 8; // The nearest. Each costs the server a little in every frame.
const READ_EVERY = 30; // Milliseconds.
const KEPT_READS = 12;
const MOST_FORESIGHT = 0.15; // Seconds past the last read for which a centre of mass is carried on.
const MASS_RADIUS = 0.03; // In heights, as are the next three.
const SHORTEST_STEP = 0.19;
const PLUMB_RADIUS = 0.004;
const LONGEST_PLUMB = 0.55;

const vector = (numbers) => new THREE.Vector3(...numbers);
const overAll = (opacity) =>
  new THREE.MeshBasicMaterial({ opacity, transparent: true, depthTest: false, side: THREE.DoubleSide });

export class BalanceOverlay {
  group = new THREE.Group();
  #view;
  #reads = [];
  #colours = Object.fromEntries(["mass", "support", "step"].map((name) => [name, new THREE.Color(themeColour(name))]));
  #read = latestOnly(() => Promise.all([this.#fetch(), sleep(READ_EVERY)]));

  constructor(view) {
    this.#view = view;
    const corners = [new THREE.Vector3(), new THREE.Vector3(1, 0, 0), new THREE.Vector3(0, 0, 1)];
    const batch = (geometry, opacity) => new Batch(this.group, geometry, overAll(opacity));
    this.supports = batch(new THREE.BufferGeometry().setFromPoints(corners), 0.6);
    this.steps = batch(new THREE.RingGeometry(0.3, 0.5, 24).rotateX(-Math.PI / 2), 1);
    this.plumbs = batch(new THREE.CylinderGeometry(1, 1, 1, 6).translate(0, -0.5, 0), 0.9);
    this.masses = batch(new THREE.SphereGeometry(1, 16, 12), 1);
    view.session.on("poses selected", () => this.refresh());
    view.session.on("opened rewound", () => (this.#reads = []));
  }

  refresh() {
    if (this.#view.shows.balance) this.#read();
    else this.#reads = [];
  }

  /** Reads come at their own pace, so it draws between the two that are nearest to the moment. */
  update(moment) {
    for (const batch of [this.supports, this.steps, this.plumbs, this.masses]) batch.clear();
    const reads = this.#reads;
    if (!this.#view.shows.balance || !reads.length) return;
    const next = reads.findIndex((read) => read.time >= moment.time);
    const after = reads.at(next);
    const before = reads[reads.indexOf(after) - 1] ?? after;
    const time = Math.min(moment.time, after.time + MOST_FORESIGHT);
    const share = before === after ? 1 : (time - before.time) / (after.time - before.time);
    for (const late of after.actors) {
      const early = before.actors.find(({ actor }) => actor === late.actor) ?? late;
      const centre = vector(early.center_of_mass).lerp(vector(late.center_of_mass), share);
      const figure = this.#view.figures.get(late.actor);
      if (figure?.inView) this.#draw(share < 0.5 ? early : late, centre, figure.height);
    }
  }

  #draw({ actor, support, next_steps: steps }, centre, height) {
    const add = (batch, colour, position, scale, heading = 0) => {
      const turn = new THREE.Quaternion().setFromAxisAngle(UP, heading);
      batch.add(actor, new THREE.Matrix4().compose(position, turn, vector(scale)), this.#colours[colour]);
    };
    const [first, ...corners] = support.map(vector);
    for (let at = 1; at < corners.length; at++) {
      const [a, b] = [corners[at - 1], corners[at]].map((corner) => corner.clone().sub(first));
      this.supports.add(actor, new THREE.Matrix4().makeBasis(a, UP, b).setPosition(first), this.#colours.support);
    }
    for (const { position, heading, length } of steps) {
      const long = Math.max(1.3 * length, SHORTEST_STEP * height);
      add(this.steps, "step", vector(position), [0.6 * long, 1, long], heading);
    }
    const [radius, thin] = [MASS_RADIUS * height, PLUMB_RADIUS * height];
    add(this.masses, "mass", centre, [radius, radius, radius]);
    const floor = first ? support.reduce((sum, [, y]) => sum + y, 0) / support.length : steps[0]?.position[1];
    const drop = floor === undefined ? LONGEST_PLUMB * height : centre.y - floor;
    add(this.plumbs, "mass", centre, [thin, drop, thin]);
    if (floor !== undefined) add(this.plumbs, "mass", centre.clone().setY(floor), [4 * thin, thin, 4 * thin]);
  }

  async #fetch() {
    const view = this.#view;
    const { session } = view;
    const away = ({ id }) =>
      id === session.selection?.id ? -1 : (view.figures.get(id)?.bounds.center.distanceTo(view.orbit.focus) ?? 0);
    const chosen = session.actors.filter((part) => part.actor.capsules.length).sort((a, b) => away(a) - away(b));
    const query = new URLSearchParams(chosen.slice(0, MOST_CHARACTERS).map(({ id }) => ["actor", id]));
    const { stream } = session;
    // If this fails, the stream is about to say why: the character or the server has gone.
    const read = chosen.length ? await session.call("GET", `/balance?${query}`).catch(() => null) : null;
    if (stream !== session.stream) return;
    this.#reads = read ? [...this.#reads.filter(({ time }) => time < read.time).slice(-KEPT_READS), read] : [];
    view.redraw();
  }
}
