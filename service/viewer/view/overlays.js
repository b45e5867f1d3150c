// What is drawn over the world: the solver's colliders, and the selection.
import * as THREE from "three";
import { themeColour } from "../dom.js";
import { Lines } from "./lines.js";
import { readFrame } from "poseblend/three";

const frame = new THREE.Matrix4();

export class Overlays {
  group = new THREE.Group();
  simulated = new Lines(themeColour("solver"), 0.85);
  idle = new Lines(themeColour("solver"), 0.3); // Ragdolls that nothing disturbs are not in the solver.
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
    if (!session.selection) return;
    const { id, bone } = session.selection;
    const figure = figures.get(id);
    bodies.each(moment, id, null, (kind, matrix) => this.#chosen.add(kind.outline, matrix));
    if (figure && bone === null) this.#encircle(figure, moment);
    else this.#showAxes(moment, bone === null ? id : `${id}.${bone}`, orbit.distance);
    if (figure?.asset && bone !== null) {
      const reached = figure.bodiesFrom(bone);
      for (const capsule of figure.placedCapsules(moment))
        if (reached.has(capsule.bone)) this.#chosen.addCapsule(capsule);
    }
  }

  #encircle(figure, moment) {
    if (!figure.inView || !figure.capsules.length) return;
    const lowest = figure.box(moment).min.y;
    this.#ring.visible = true;
    this.#ring.position.copy(figure.bounds.center).setY((Math.abs(lowest) < figure.height ? 0 : lowest) + 0.004);
    this.#ring.scale.setScalar(0.32 * figure.height);
  }

  #showAxes(moment, id, distance) {
    if (!readFrame(moment, id, null, frame)) return;
    frame.decompose(this.#axes.position, this.#axes.quaternion, this.#axes.scale);
    this.#axes.scale.setScalar(0.035 * distance);
    this.#axes.visible = true;
  }
}
