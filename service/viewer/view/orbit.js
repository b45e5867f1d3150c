// The camera: it orbits a point, which can glide somewhere or follow something.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const FROM = new THREE.Vector3(0.16, 0.34, 1).normalize();

export class Orbit {
  camera = new THREE.PerspectiveCamera(38);
  #controls;
  #goal = null; // { centre, distance }, while it glides.

  constructor(canvas, changed) {
    this.camera.position.copy(FROM).multiplyScalar(8);
    this.#controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.#controls, {
      enableDamping: true,
      minDistance: 0.05,
      maxDistance: 5000,
      screenSpacePanning: false,
    });
    this.#controls.addEventListener("change", changed);
    this.#controls.addEventListener("start", () => (this.#goal = null));
    this.changed = changed;
  }

  get focus() {
    return this.#controls.target;
  }

  get distance() {
    return this.camera.position.distanceTo(this.focus);
  }

  /** While something is dragged, the camera neither orbits nor follows. */
  holdStill(still) {
    this.#controls.enabled = !still;
  }

  keepAboveGround(ground) {
    this.#controls.maxPolarAngle = ground ? Math.PI / 2 : Math.PI;
  }

  /** Looks at a point from a distance. With a `direction` it goes there at once. */
  lookAt(centre, distance, direction = null) {
    this.#goal = direction ? null : { centre: centre.clone(), distance };
    if (direction) {
      this.focus.copy(centre);
      this.camera.position.copy(direction).setLength(distance).add(centre);
    }
    this.changed();
  }

  /** Backs away until all the points are in view, clear of the controls that float over it. */
  frame(points, atOnce) {
    const backward = atOnce ? FROM : this.camera.position.clone().sub(this.focus).normalize();
    const axes = new THREE.Matrix4().lookAt(backward, new THREE.Vector3(), this.camera.up).invert();
    const centre = new THREE.Box3().setFromPoints(points).getCenter(new THREE.Vector3());
    centre.y *= 0.6;
    const slope = Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2));
    const needed = ({ x, y, z }) => z + Math.max(Math.abs(x) / (0.94 * this.camera.aspect), Math.abs(y) / 0.8) / slope;
    const distance = points.reduce(
      (most, point) => Math.max(most, needed(point.clone().sub(centre).applyMatrix4(axes))),
      1,
    );
    this.lookAt(centre, distance + 0.4, atOnce ? FROM : null);
  }

  turn(left, up) {
    this.#controls.rotateLeft(left);
    this.#controls.rotateUp(up);
  }

  zoom(factor) {
    this.lookAt(this.#goal?.centre ?? this.focus, factor * (this.#goal?.distance ?? this.distance));
  }

  /** Once a frame. `followed` is a point to keep in the middle, or null. */
  update(seconds, followed) {
    if (!this.#controls.enabled) return;
    const share = 1 - Math.exp(-5 * seconds);
    const centre = followed ?? this.#goal?.centre;
    const shift = centre ? centre.clone().sub(this.focus) : new THREE.Vector3();
    const zoom = this.#goal ? this.#goal.distance / this.distance : 1;
    if (shift.length() > 1e-3 * this.distance || Math.abs(zoom - 1) > 2e-3) {
      const arm = this.camera.position
        .clone()
        .sub(this.focus)
        .multiplyScalar(zoom ** share);
      if (followed) shift.y *= 0.4; // Or it would bob with each stride.
      this.camera.position.copy(this.focus.addScaledVector(shift, share)).add(arm);
      this.changed();
    } else this.#goal = null;
    this.#controls.dampingFactor = 1 - Math.exp(-16 * seconds);
    this.#controls.update();
    Object.assign(this.camera, { near: this.distance / 50, far: 200 * this.distance + 100 });
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
