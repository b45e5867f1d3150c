// Giving orders: to go to a place, or the way that the keys point. A character gets a controller with its first one.
import * as THREE from "three";
import { attempt, notify, remindIfPaused } from "../notices.js";
import { latestOnly } from "../sending.js";

const PERSON = 1.75; // Metres. Others' speeds go by the square root of their height.
const WALK = 1.4; // m/s.
const RUN = 3.8;
const SAME_WAY = 0.05; // Radians that the camera may turn before a held key's order is sent again.

export class Steering {
  #view;
  #session;
  #last = null; // The id of the character that was last selected.
  #held = null; // { id, right, ahead, runs, velocity }, while keys steer.
  #sendKeys = latestOnly(({ id, velocity }) => attempt(() => this.order(id, velocity ? { velocity } : {})));

  constructor(view) {
    this.#view = view;
    const session = (this.#session = view.session);
    session.on("selected", () => session.selected?.actor && (this.#last = session.selected.id));
    session.on("events", ({ events }) => events.forEach((event) => this.#hear(event)));
    session.on("poses", () => this.#held && this.#turnWithCamera());
    session.on("opened rewound", () => {
      this.#held = null;
      view.overlays.goals.clear();
    });
  }

  /** The character that orders go to. It is selected, so that the user sees which. */
  subject() {
    const session = this.#session;
    const id = session.parts.get(this.#last)?.actor ? this.#last : this.#view.foremost;
    if (id === undefined) notify("There is no character to steer. Add a mannequin, or drop a file.", 3);
    else if (session.selection?.id !== id) session.select(id);
    return id;
  }

  /** `fields` are those of `move`. With none, it stops. */
  async order(id, fields, op = "move") {
    const command = { op, actor: id, ...fields };
    const results = await this.#session.apply(command).catch((problem) => {
      if (problem.code !== "controller_missing") throw problem;
      return this.#session.apply({ op: "set_controller", actor: id }, command);
    });
    if (op === "move") this.forgetGoal(id);
    return results;
  }

  forgetGoal(id) {
    if (this.#view.overlays.goals.delete(id)) this.#view.redraw();
  }

  async sendTo(point, runs) {
    const id = this.subject();
    if (id === undefined) return;
    const order = { to: point.toArray(), ...(runs && { speed: this.#speedOf(id, true) }) };
    if (!(await attempt(() => this.order(id, order)))) return;
    this.#view.overlays.goals.set(id, point);
    this.#view.redraw();
    remindIfPaused(this.#session);
  }

  async jump(id = this.subject()) {
    if (id !== undefined && (await attempt(() => this.order(id, {}, "jump")))) remindIfPaused(this.#session);
  }

  /** The way that the keys point, as the camera sees it, each from -1 to 1. */
  hold(right, ahead, runs) {
    const id = this.#held?.id ?? (right || ahead ? this.subject() : undefined);
    if (id === undefined) return;
    if (!this.#held) {
      this.#view.follow(id, false);
      remindIfPaused(this.#session);
    }
    this.#held = right || ahead ? { id, right, ahead, runs, velocity: null } : null;
    if (this.#held) this.#turnWithCamera();
    else this.#sendKeys({ id });
  }

  #turnWithCamera() {
    const held = this.#held;
    if (!this.#session.parts.has(held.id)) return void (this.#held = null);
    const across = new THREE.Vector3().setFromMatrixColumn(this.#view.orbit.camera.matrixWorld, 0).setY(0).normalize();
    const velocity = new THREE.Vector3(across.z, 0, -across.x).multiplyScalar(held.ahead);
    velocity.addScaledVector(across, held.right).setLength(this.#speedOf(held.id, held.runs));
    if (held.velocity && held.velocity.angleTo(velocity) < SAME_WAY) return;
    held.velocity = velocity;
    this.#sendKeys({ id: held.id, velocity: velocity.toArray() });
  }

  #speedOf(id, runs) {
    return (runs ? RUN : WALK) * Math.sqrt(this.#session.parts.get(id).actor.height / PERSON);
  }

  #hear({ type, actor, by }) {
    const goal = this.#view.overlays.goals.get(actor);
    if (!goal) return;
    const straight = "It goes in a straight line, so click a place on the way round first.";
    if (type === "blocked") notify(`${actor} is blocked${by ? ` by ${by}` : ""}. ${straight}`, 6);
    if (type === "arrived") this.forgetGoal(actor);
  }
}
