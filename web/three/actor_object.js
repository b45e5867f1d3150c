// An actor as an object of a three.js scene.
import * as THREE from "three";
import { Models } from "./models.js";
import { PosedModel } from "./posed_model.js";

const RETRY_MILLISECONDS = 1000;
const shared = new WeakMap(); // The models of each client.
const numbers = new Float64Array(10);

/** It loads the actor's model, and follows the stream whenever its scene is rendered. */
export class ActorObject extends THREE.Group {
  asset = null; // The description of what it has loaded.
  #models;
  #posed = null;
  #wanted = null; // The id of the asset that it has, or is loading.
  #settle;
  #listening = new AbortController();

  constructor(stream, actor, { models } = {}) {
    super();
    if (!shared.has(stream.client)) shared.set(stream.client, new Models(stream.client));
    Object.assign(this, { stream, actor, name: actor });
    this.#models = models ?? shared.get(stream.client);
    this.loaded = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
    stream.addEventListener("nodes", () => this.#load(), { signal: this.#listening.signal });
    this.#load();
  }

  /** By role, name or index. Null until it has loaded, or if there is no such bone. */
  bone(name) {
    if (!this.#posed) return null;
    const { roles, nodes } = this.asset;
    const named = Object.hasOwn(roles, name) ? roles[name] : nodes.findIndex((node) => node.name === name);
    return this.#posed.nodes.get(`${this.actor}.${typeof name === "number" ? name : named}`) ?? null;
  }

  /** Takes the pose of this frame. Call it to read `position` or a bone before rendering, as a camera would. */
  update() {
    // The page's timeline stands still during a frame, so all objects show the same moment.
    const moment = this.stream.sample(globalThis.document?.timeline.currentTime ?? undefined);
    const isThere = Boolean(moment?.pose(this.actor, null, numbers));
    if (isThere) {
      this.position.fromArray(numbers);
      this.quaternion.fromArray(numbers, 3);
    }
    if (!this.#posed) return this;
    this.#posed.root.visible = isThere && this.stream.actors.get(this.actor) === this.asset.id;
    this.parent?.updateWorldMatrix(true, false);
    if (this.#posed.root.visible) this.#posed.pose(moment, null, this.parent?.matrixWorld);
    return this;
  }

  updateMatrixWorld(force) {
    this.update();
    super.updateMatrixWorld(force);
  }

  dispose() {
    this.#listening.abort();
    this.#posed?.dispose();
    this.#posed = this.#wanted = this.asset = null;
    this.removeFromParent();
  }

  async #load() {
    const id = this.stream.actors.get(this.actor);
    if (id === undefined || id === this.#wanted || this.#listening.signal.aborted) return;
    this.#wanted = id;
    try {
      const asset = await this.#models.describe(id);
      const model = await this.#models.load(asset);
      if (id === this.#wanted && id !== this.asset?.id) this.#show(asset, model);
    } catch (error) {
      if (id !== this.#wanted) return;
      if (error.code === "unreachable" || error.status === 503) {
        this.#wanted = null;
        setTimeout(() => this.stream.closed || this.#load(), RETRY_MILLISECONDS);
      } else {
        this.#settle.reject(error);
        this.dispatchEvent({ type: "error", error });
      }
    }
  }

  #show(asset, model) {
    this.#posed?.dispose();
    this.#posed = new PosedModel(model, this.actor, this);
    this.asset = asset;
    this.update();
    this.#settle.resolve(this);
    this.dispatchEvent({ type: "loaded" });
  }
}
