// What is drawn over the world: the solver's colliders, the selection, and where characters were sent.
import * as THREE from "three";
import { themeColour } from "../dom.js";
import { Batch } from "./batch.js";
import { Lines } from "./lines.js";
import { readFrame } from "poseblend/three";

const frame = new THREE.Matrix4();
const GOAL_SIZE = 0.13; // In heights.

export class Overlays {
  group = new THREE.Group();
  simulated = new Lines(themeColour("solver"), 0.85);
  idle = new Lines(themeColour("solver"), 0.3); // Ragdolls that nothing disturbs are not in the solver.
  goals = new Map(); // A point, by the id of the character.
  #goalColour = new THREE.Color(themeColour("accent"));
  #goalMarks = [
    new THREE.RingGeometry(0.7, 1, 32).rotateX(-Math.PI / 2),
    new THREE.ConeGeometry(0.35, 1).rotateX(Math.PI).translate(0, 0.6, 0),
  ].map(
    (geometry) => new Batch(this.group, geometry, new THREE.MeshBasicMaterial({ transparent: true, depthTest: false })),
  );
  #chosen = new Lines(0xffffff, 0.8);
  #axes = new THREE.AxesHelper();
  #ring = new THREE.Mesh(
    new THREE.RingGeometry(0.94, 1, 48).rotateX(-Math.PI / 2),
    new THREE.MeshBasicMaterial({ color: themeColour("accent"), transparent: true, opacity: 0.8, depthWrite: false }),
  );

  constructor() {
    Object.assign(this.#axes.material, { depthTest: false, transparent: true });
    this.group.add(this.simulated.object, this.idle.object, this.#chosen.object, this.#axes, this.#ring);
  }

  update(moment, { figures, bodies, shows, session, orbit }) {
    for (const lines of [this.simulated, this.idle, this.#chosen]) lines.clear();
    this.#axes.visible = this.#ring.visible = false;
    for (const figure of figures.values()) {
      if (!figure.inView || !(shows.colliders || figure.failed)) continue;
      const lines = figure.failed || moment.has(figure.middle, "solver") ? this.simulated : this.idle;
      for (const capsule of figure.placedCapsules(moment, shows.colliders ? "solver" : null)) lines.addCapsule(capsule);
    }
    for (const { part } of shows.colliders ? bodies.entries.values() : []) {
      if (part.body?.colliders.length)
        bodies.each(moment, part.id, "solver", (kind, matrix) => this.simulated.add(kind.outline, matrix));
    }
    this.#showGoals(figures);
    if (!session.selection) return;
    const { id, bone } = session.selection;
    const figure = figures.get(id);
    bodies.each(moment, id, null, (kind, matrix) => this.#chosen.add(kind.outline, matrix));
    if (figure && bone === null) shows.balance || this.#encircle(figure, moment);
    else this.#showAxes(moment, bone === null ? id : `${id}.${bone}`, orbit.distance);
    if (figure?.asset && bone !== null) {
      const reached = figure.bodiesFrom(bone);
      for (const capsule of figure.placedCapsules(moment))
        if (reached.has(capsule.bone)) this.#chosen.addCapsule(capsule);
    }
  }

  #showGoals(figures) {
    for (const batch of this.#goalMarks) {
      batch.clear();
      for (const [id, point] of this.goals) {
        const size = GOAL_SIZE * figures.get(id)?.height;
        if (size) batch.add(id, frame.makeScale(size, size, size).setPosition(point), this.#goalColour);
      }
    }
  }

  #encircle(figure, moment) {
    if (!figure.inView || !figure.capsules.length) return;
    const lowest = figure.box(moment).min.y;
    this.#ring.visible = true;
    this.#ring.position
      .copy(figure.bounds.center)
      .setY((Math.abs(lowest) < 0.06 * figure.height ? 0 : lowest + 0.01 * figure.height) + 0.004);
    this.#ring.scale.setScalar(0.32 * figure.height);
  }

  #showAxes(moment, id, distance) {
    if (!readFrame(moment, id, null, frame)) return;
    frame.decompose(this.#axes.position, this.#axes.quaternion, this.#axes.scale);
    this.#axes.scale.setScalar(0.035 * distance);
    this.#axes.visible = true;
  }
}
