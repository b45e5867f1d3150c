// Bringing a character into the world: at a sensible size, on the floor, in a free spot and facing the camera.
import * as THREE from "three";
import { firstClip, isHumanoid, takeIn } from "./clips.js";
import { byId } from "./dom.js";
import { idFor, unusedId } from "./names.js";
import { attempt, notify } from "./notices.js";
import { inTurn } from "./sending.js";

const UP = THREE.Object3D.DEFAULT_UP;
const PLAUSIBLE_HEIGHTS = [0.25, 3]; // Metres. Outside these, the file is most likely in other units.
const ROOM = 1; // Metres around a newcomer,
const LEAST_ROOM = 0.25; // and around one that the user has put somewhere.
const TAKE_SAMPLES = 8;

/** The name of the animation in a take of the whole scene, by which it is known when it comes back. */
export const SCENE_TAKE = "baked scene";

export class Casting {
  #view;
  #session;
  #worlds;
  #inTurn = inTurn(); // Each newcomer must see the one before, to get another id and another spot.

  constructor(view, worlds) {
    this.#view = view;
    this.#session = view.session;
    this.#worlds = worlds;
    byId("add-mannequin").onclick = () =>
      attempt(async () => this.add(await this.#session.asset("mannequin"), "mannequin"));
  }

  /** Near `spot`, if that is given. */
  add(asset, name, spot = null) {
    const usable = idFor(name) ? name : "character";
    return this.#inTurn(() => (isScene(asset) ? this.#showScene(asset, usable) : this.#place(asset, usable, spot)));
  }

  async #place(asset, name, spot) {
    const [view, session] = [this.#view, this.#session];
    if (session.id === null) await this.#worlds.createLike("playground");
    if (!(await session.until(() => session.stream.newest))) return;
    const [id, height] = [unusedId(name, session.parts), heightFor(asset)];
    const creation = { op: "create_actor", id, asset: asset.id, height, ...(await firstClip(session.client, asset)) };
    const { footing, heading } = await this.#measure(creation, takeIn(asset));

    const place = this.#freeSpot(spot);
    const toCamera = view.orbit.camera.position.clone().sub(place);
    const turn = new THREE.Quaternion().setFromAxisAngle(UP, Math.atan2(toCamera.x, toCamera.z) - heading);
    const position = place.sub(footing.applyQuaternion(turn)).toArray();
    const ragdoll = "hips" in asset.roles ? { auto_get_up: true } : null;
    await session.apply({ ...creation, position, rotation: turn.toArray(), ragdoll });

    if (height)
      notify(`${id} is ${Number(asset.height.toPrecision(3))} m tall as it comes, so it was scaled to ${height} m.`, 8);
    if (!ragdoll) notify(`${id} has no skeleton, so it plays its clips without a ragdoll.`, 8);
    if (!(await session.until(() => session.parts.has(id) && session.stream.newest.pose(id)))) return;
    session.select(id);
    view.follow(id);
  }

  /** Only an actor shows where its clip has it, so one is made, read and deleted before any step sees it. */
  async #measure(creation, take) {
    // A take may start on a roof, and come down later.
    const starts = take
      ? Array.from({ length: TAKE_SAMPLES }, (_, n) => (n * take.duration) / TAKE_SAMPLES)
      : [creation.start ?? 0];
    const removal = { op: "delete_actor", actor: creation.id };
    const results = await this.#session.apply(...starts.flatMap((start) => [{ ...creation, start }, removal]));
    const trials = results.filter((_, at) => at % 2 === 0);
    const footings = trials.map(footingOf);
    return { footing: footings[0].setY(Math.min(...footings.map(({ y }) => y))), heading: trials[0].heading };
  }

  /** It has a level of its own, so it gets a world of its own. */
  async #showScene(asset, name) {
    const session = this.#session;
    await this.#worlds.createLike(name);
    if (!(await session.until(() => session.stream.newest))) return;
    const [id, ground] = [idFor(name), groundOf(asset)];
    await session.apply(
      { op: "create_actor", id, asset: asset.id, ...(await firstClip(session.client, asset)) },
      ...(ground ? [{ op: "delete_node", node: `${id}.${ground.index}` }] : []),
    );
    notify(`${id} is a take of a whole scene, so it plays in a world of its own. The World menu leads back.`, 10);
  }

  /** The nearest place to `wanted` with room around it. By default that is before a scene, or beside who is followed. */
  #freeSpot(wanted) {
    const view = this.#view;
    const { focus, camera } = view.orbit;
    const ids = wanted ? this.#session.actors.map(({ id }) => id) : [...this.#session.parts.keys()];
    const boxes = ids.map((id) => view.latestBoxOf(id)).filter((box) => box.max.y > 0.05);
    const forward = boxes.length && view.followed === null ? 0.3 : 0;
    const centre = wanted ?? focus.clone().lerp(camera.position, forward).setY(0);
    const across = new THREE.Vector3().setFromMatrixColumn(camera.matrixWorld, 0).setY(0).normalize();
    for (let n = 0; n < 120; n++) {
      // Side by side as the camera sees it, so that nobody hides anybody.
      const place = centre.clone().addScaledVector(across, 0.15 * (n % 2 ? n : -n));
      const waist = place.clone().addScaledVector(UP, 0.5);
      if (boxes.every((box) => box.distanceToPoint(waist) > (wanted ? LEAST_ROOM : ROOM))) return place;
    }
    return centre.clone();
  }
}

const groundOf = ({ nodes }) => (nodes.at(-1).name === "ground" && nodes.at(-1).parent === null ? nodes.at(-1) : null);
const isScene = (asset) => takeIn(asset)?.name === SCENE_TAKE || Boolean(takeIn(asset) && groundOf(asset));

/** Null leaves it as it is. */
function heightFor(asset) {
  const { height } = asset;
  if (!(height > 1e-9) || (height >= PLAUSIBLE_HEIGHTS[0] && height <= PLAUSIBLE_HEIGHTS[1])) return null;
  return isHumanoid(asset) ? 1.75 : 1;
}

/** The point under an actor that belongs on the floor. Files are not always centred, nor standing on y = 0. */
function footingOf({ bones, height }) {
  const hips = bones.find((bone) => bone.role === "hips");
  if (!hips) return new THREE.Vector3();
  const feet = bones.filter((bone) => bone.role?.endsWith("foot"));
  const lowest = Math.min(...bones.map((bone) => bone.position[1]));
  const floats = feet.length && Math.min(...feet.map((foot) => foot.position[1])) > 0.3 * height;
  const level = lowest < -0.05 * height || (floats && lowest > 0.2 * height) ? lowest - 0.02 * height : 0;
  return new THREE.Vector3(hips.position[0], level, hips.position[2]);
}
