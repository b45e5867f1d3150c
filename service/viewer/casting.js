// Bringing a character into the world: at a sensible size, on the floor, in a free spot and facing the camera.
import * as THREE from "three";
import { Problem } from "poseblend";
import { byId } from "./dom.js";
import { droppedFiles, modelsAmong, uploadOf } from "./files.js";
import { attempt, complain, notify } from "./notices.js";
import { pick } from "./view/picking.js";

const PLAUSIBLE_HEIGHTS = [0.25, 3]; // Metres. Outside these, the file is most likely in other units.
const MOST_AT_ONCE = 12;

export class Casting {
  #view;
  #session;
  #worlds;

  constructor(view, worlds) {
    this.#view = view;
    this.#session = view.session;
    this.#worlds = worlds;
    byId("add-mannequin").onclick = () =>
      attempt(async () => this.#place(await this.#session.asset("mannequin"), "mannequin"));
    byId("open-file").onclick = () => byId("file").click();
    byId("file").onchange = ({ target }) => {
      this.#bring([...target.files]);
      target.value = "";
    };
    this.#takeDrops();
  }

  #takeDrops() {
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    let depth = 0;
    const count = (change) => (event) => {
      if (hasFiles(event)) byId("drop").hidden = (depth = Math.max(depth + change, 0)) === 0;
    };
    addEventListener("dragenter", count(1));
    addEventListener("dragleave", count(-1));
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", async (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      count(-Infinity)(event);
      const under = event.target === this.#view.canvas ? pick(this.#view, this.#view.raycasterAt(event), false) : null;
      const isNear = under?.onFloor && under.point.distanceTo(this.#view.orbit.focus) < this.#view.orbit.distance;
      this.#bring(await droppedFiles(event.dataTransfer), isNear ? under.point : null);
    });
  }

  async #bring(files, spot = null) {
    const models = modelsAmong(files);
    if (models.length > MOST_AT_ONCE)
      return complain(`That is ${models.length} models. Drop at most ${MOST_AT_ONCE} at once.`);
    for (const model of models) {
      const waiting = notify(`Reading ${model.name}…`, null);
      try {
        const asset = await this.#session.client.call("POST", "/v1/assets", await uploadOf(model, files));
        await this.#place(asset, model.name.replace(/\.\w+$/, ""), spot);
      } catch (error) {
        if (!(error instanceof Problem || error instanceof DOMException)) throw error;
        complain(`${model.name}: ${error.message}`);
      } finally {
        waiting.remove();
      }
    }
  }

  async #place(asset, name, spot = null) {
    const [view, session] = [this.#view, this.#session];
    if (session.id === null) await this.#worlds.createAny();
    if (!(await session.until(() => session.stream.newest))) return;
    const id = unusedId(name, session.parts);
    const place = this.#freeSpot(spot);
    const toCamera = view.orbit.camera.position.clone().sub(place);
    const rotation = new THREE.Quaternion()
      .setFromAxisAngle(THREE.Object3D.DEFAULT_UP, Math.atan2(toCamera.x, toCamera.z))
      .toArray();
    const height = heightFor(asset);
    const creation = { op: "create_actor", id, asset: asset.id, height, rotation, ...firstClip(asset) };

    // Only an actor shows where its clip has it, so one is made, measured and deleted before any step sees it.
    const [trial] = await session.apply(creation, { op: "delete_actor", actor: id });
    const position = place.sub(footing(trial)).toArray();
    const ragdoll = "hips" in asset.roles ? { auto_get_up: true } : null;
    await session.apply({ ...creation, position, ragdoll });

    if (height)
      notify(`${id} is ${Number(asset.height.toPrecision(3))} m tall as it comes, so it was scaled to ${height} m.`, 8);
    if (!ragdoll) notify(`${id} has no skeleton, so it plays its clips without a ragdoll.`, 8);
    if (!(await session.until(() => session.parts.has(id)))) return;
    session.select(id);
    view.follow(id);
  }

  /** The nearest place to `wanted` with room around it. By default that is before a scene, or beside who is followed. */
  #freeSpot(wanted) {
    const view = this.#view;
    const { focus, camera } = view.orbit;
    const boxes = view.moment
      ? [...this.#session.parts.keys()].map((id) => view.boxOf(id)).filter((box) => box.max.y > 0.05)
      : [];
    const forward = boxes.length && view.followed === null ? 0.3 : 0;
    const centre = (wanted ?? focus.clone().lerp(camera.position, forward)).clone().setY(0);
    const across = new THREE.Vector3().setFromMatrixColumn(camera.matrixWorld, 0).setY(0).normalize();
    for (let n = 0; n < 120; n++) {
      // Side by side as the camera sees it, so that nobody hides anybody.
      const place = across.clone().multiplyScalar(0.15 * (n % 2 ? n : -n)).add(centre).setY(0.5);
      if (boxes.every((box) => box.distanceToPoint(place) > 1)) return place.setY(0);
    }
    return centre;
  }
}

function unusedId(name, taken) {
  const stem =
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/[^\w-]+/g, "-")
      .replace(/^-+|-+$/g, "")
      .slice(0, 56) || "character";
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

/** Null leaves it as it is. */
function heightFor({ height, roles }) {
  if (!(height > 1e-9) || (height >= PLAUSIBLE_HEIGHTS[0] && height <= PLAUSIBLE_HEIGHTS[1])) return null;
  return "left_upper_leg" in roles ? 1.75 : 1;
}

/** Something calm that loops, where the names tell. */
function firstClip({ clips, format, roles }) {
  const moving = clips.filter((clip) => clip.duration > 0);
  if (!clips.length && "left_upper_leg" in roles) return { clip: "idle", clip_from: "mannequin" };
  const named = (pattern) =>
    moving.filter((clip) => pattern.test(clip.name ?? "")).sort((a, b) => a.name.length - b.name.length)[0];
  const clip = named(/idle/i) ?? named(/walk/i) ?? moving[0] ?? clips[0];
  // Motion capture often opens with one frame of a T-pose, which would flash by in every loop.
  return { clip: clip?.index ?? null, start: format === "bvh" && clip?.duration > 1 ? 0.05 : 0 };
}

/** The point under an actor that belongs on the floor. Files are not always centred, nor standing on y = 0. */
function footing({ bones, height }) {
  const hips = bones.find((bone) => bone.role === "hips");
  if (!hips) return new THREE.Vector3();
  const feet = bones.filter((bone) => bone.role?.endsWith("foot"));
  const lowest = Math.min(...bones.map((bone) => bone.position[1]));
  const floats = feet.length && Math.min(...feet.map((foot) => foot.position[1])) > 0.3 * height;
  const level = lowest < -0.05 * height || (floats && lowest > 0.2 * height) ? lowest - 0.02 * height : 0;
  return new THREE.Vector3(hips.position[0], level, hips.position[2]);
}
