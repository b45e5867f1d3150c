// Lines of one colour that show through everything. They are listed anew for each frame.
import * as THREE from "three";
import { capsuleOutline } from "./shapes.js";

const point = new THREE.Vector3();
const matrix = new THREE.Matrix4();
const turn = new THREE.Quaternion();
const UNSCALED = new THREE.Vector3(1, 1, 1);
const capsuleOutlines = new WeakMap();

export class Lines {
  #numbers = new Float32Array(0);
  #used = 0;

  constructor(color, opacity, depthTest = false) {
    const material = new THREE.LineBasicMaterial({ color, opacity, transparent: true, depthTest, depthWrite: false });
    this.object = Object.assign(new THREE.LineSegments(undefined, material), { frustumCulled: false, renderOrder: 1 });
  }

  get count() {
    return this.#used / 6;
  }

  clear() {
    this.#used = 0;
    this.object.visible = false;
  }

  /** `outline` has the ends of segments, three numbers to each, which `place` puts in the world. */
  add(outline, place) {
    if (this.#used + outline.length > this.#numbers.length) this.#grow(2 * (this.#used + outline.length));
    for (let at = 0; at < outline.length; at += 3) {
      point
        .fromArray(outline, at)
        .applyMatrix4(place)
        .toArray(this.#numbers, this.#used + at);
    }
    this.#used += outline.length;
    this.object.geometry.setDrawRange(0, this.#used / 3);
    this.object.geometry.attributes.position.needsUpdate = this.object.visible = true;
  }

  addCapsule({ a, b, radius, start }) {
    if (!capsuleOutlines.has(start)) capsuleOutlines.set(start, capsuleOutline(radius, a.distanceTo(b)));
    turn.setFromUnitVectors(
      THREE.Object3D.DEFAULT_UP,
      a.equals(b) ? THREE.Object3D.DEFAULT_UP : point.subVectors(b, a).normalize(),
    );
    this.add(capsuleOutlines.get(start), matrix.compose(point.lerpVectors(a, b, 0.5), turn, UNSCALED));
  }

  #grow(room) {
    const numbers = new Float32Array(room);
    numbers.set(this.#numbers);
    this.#numbers = numbers;
    this.object.geometry.dispose();
    this.object.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(numbers, 3));
    this.object.geometry.boundingSphere = new THREE.Sphere();
  }
}
