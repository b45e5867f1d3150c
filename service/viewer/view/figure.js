// One actor as it is drawn: its meshes, their ghost, and the capsules of its ragdoll.
import * as THREE from "three";
import { readFrame, readPosition } from "poseblend/three";

const scratch = new THREE.Matrix4();

export class Figure {
  bounds = new THREE.Sphere(); // Loosely, as last drawn.
  asset = null; // Its description, once that has come.
  look = null; // A Puppet or a Doll, once its model has come.
  failed = false; // Its meshes cannot be drawn, so its capsules are.
  inView = false;

  constructor(part) {
    this.part = part;
  }

  get id() {
    return this.part.id;
  }

  get height() {
    return this.part.actor.height;
  }

  get capsules() {
    return this.part.actor.capsules;
  }

  /** The node that stands for the whole, since root motion leaves the actor's own node behind. */
  get middle() {
    const hips = this.asset?.roles.hips ?? this.capsules[0]?.bone;
    return hips === undefined ? this.id : `${this.id}.${hips}`;
  }

  update(moment, frustum, shows) {
    this.look?.hide?.();
    this.inView = false;
    if (
      !this.asset ||
      !(readPosition(moment, this.middle, this.bounds.center) ?? readPosition(moment, this.id, this.bounds.center))
    )
      return;
    this.bounds.radius = this.capsules.length ? 2.5 * this.height : Infinity; // With room for a tail and a shadow.
    this.inView = frustum.intersectsSphere(this.bounds);
    if (!this.look) return;
    if (shows.result && this.inView) this.look.draw(moment);
    // With the result hidden, the ghost is wanted even where the two agree.
    if (shows.target && (!shows.result || this.look.ids.some((id) => moment.has(id, "targets"))))
      this.look.drawGhost(moment);
  }

  /** Each capsule with its ends in the world, as `a` and `b`. */
  placedCapsules(moment, layer = null) {
    return this.capsules.flatMap((capsule) => {
      if (!readFrame(moment, `${this.id}.${capsule.bone}`, layer, scratch)) return [];
      const [a, b] = [capsule.start, capsule.end].map((end) => new THREE.Vector3(...end).applyMatrix4(scratch));
      return { ...capsule, a, b };
    });
  }

  /** The bones with a body that a bone's controls reach: its own, and all below it. */
  bodiesFrom(bone) {
    const isBelow = (index) => index !== null && (index === bone || isBelow(this.asset.nodes[index].parent));
    const reached = new Set();
    for (const capsule of this.capsules)
      if (isBelow(capsule.bone) || reached.has(capsule.parent)) reached.add(capsule.bone);
    return reached;
  }

  /** A box around it: by its capsules, else its meshes, else its place. */
  box(moment) {
    const box = new THREE.Box3();
    for (const { a, b, radius } of this.placedCapsules(moment))
      box.union(new THREE.Box3().setFromPoints([a, b]).expandByScalar(radius));
    if (box.isEmpty() && this.look) for (const mesh of this.look.meshesAt(moment)) box.expandByObject(mesh, true);
    const place = readPosition(moment, this.middle);
    return box.isEmpty() && place ? box.expandByPoint(place).expandByScalar(0.5) : box;
  }
}
