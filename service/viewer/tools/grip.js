// Dragging a limb or a body. It is joined to a node that follows the pointer, and letting go removes both.
import * as THREE from "three";
import { attempt } from "../notices.js";
import { latestOnly, sleep } from "../sending.js";
import { asItIsNow } from "./blows.js";

export const GRIP_ID = /^grip-[0-9a-f]{8}$/;

const SEND_EVERY = 30; // Milliseconds.
const GLIDE = 0.08; // Seconds at least in which the grip reaches the pointer,
const FASTEST = 10; // and m/s at most.
const OVER_FLOOR = 0.08; // Metres.
const FURTHEST = 30; // Metres from where it took hold.
const SPRING = 2 * Math.PI * 3; // rad/s. A body hangs on a spring, so that its own joints and walls can hold it back.

export class Grip {
  #view;
  #id = `grip-${[...crypto.getRandomValues(new Uint8Array(4))].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  #stream;
  #call;
  #start;
  #place;
  #plane;
  #made;
  #released = false;
  #send = latestOnly((point) => this.#glideTo(point));

  /** `target` is `{ id, bone, point }`. */
  constructor(view, { id, bone, point }) {
    const { session, orbit } = (this.#view = view);
    const node = session.parts.get(id).actor ? `${id}.${bone}` : id;
    [this.#stream, this.#call] = [session.stream, session.call];
    this.#start = this.#place = asItIsNow(view, node, point);
    // It moves in an upright plane, so that dragging up lifts. From straight above, that would be edge on.
    const facing = orbit.camera.position.clone().sub(point).normalize();
    if (Math.abs(facing.y) < 0.8) facing.setY(0).normalize();
    this.#plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, point);
    this.#made = attempt(() => this.#make(node, node === id));
  }

  /** Toward where a ray from the camera meets its plane, or the floor if that comes first. */
  moveAlong(ray) {
    const floor = this.#stream.world.ground && new THREE.Plane(THREE.Object3D.DEFAULT_UP, -OVER_FLOOR);
    const points = [this.#plane, floor].map((plane) => plane && ray.intersectPlane(plane, new THREE.Vector3()));
    const [point] = points.filter(Boolean).sort((a, b) => a.distanceTo(ray.origin) - b.distanceTo(ray.origin));
    if (point) this.#send(point.sub(this.#start).clampLength(0, FURTHEST).add(this.#start));
  }

  async release() {
    this.#released = true;
    if (!(await this.#made)) return;
    await attempt(() => this.#call("DELETE", `/nodes/${this.#id}`).catch(unlessGone));
  }

  /** For a page that is closing, and cannot wait for anything. */
  drop() {
    this.#stream.send({ op: "delete_node", node: this.#id }).catch(() => {});
  }

  async #make(node, isBody) {
    const anchor = this.#start.toArray();
    const mass = isBody && (await this.#call("GET", `/nodes/${node}`)).body.mass;
    const spring = {
      type: "spring",
      anchor_b: anchor,
      rest_length: 0,
      stiffness: mass * SPRING ** 2,
      damping: mass * SPRING,
    };
    const grip = { transform: { position: anchor }, pose_target: {}, body: { type: "kinematic-position" } };
    return this.#stream.send([
      { op: "create_node", id: this.#id, authority: "blended", ...grip },
      { op: "create_joint", a: node, b: this.#id, anchor, ...(isBody ? spring : { type: "ball" }) },
    ]);
  }

  async #glideTo(point) {
    if (!(await this.#made) || this.#released) return;
    const duration = Math.max(GLIDE, point.distanceTo(this.#place) / FASTEST);
    const move = { op: "set_pose_target", node: this.#id, position: point.toArray(), duration };
    await Promise.all([attempt(() => this.#stream.send(move).catch(unlessGone)), sleep(SEND_EVERY)]);
    this.#place = this.#view.middleOf(this.#id) ?? this.#place;
  }
}

/** A rewind takes the grip away. */
function unlessGone(problem) {
  if (problem.status !== 404) throw problem;
}
