// The look of an actor that has meshes: one copy of its model for the result, and one for the ghost.
import { PosedModel } from "poseblend/three";
import { GHOST } from "./materials.js";

export class Puppet {
  #ghost = null;

  constructor(model, actor, parent) {
    Object.assign(this, { model, actor, parent });
    this.result = new PosedModel(model, actor, parent);
    this.ids = [...this.result.nodes.keys()];
  }

  get isEmpty() {
    return !this.result.meshes.length;
  }

  hide() {
    this.result.root.visible = false;
    if (this.#ghost) this.#ghost.root.visible = false;
  }

  draw(moment) {
    this.result.pose(moment, null).visible = true;
  }

  drawGhost(moment) {
    if (!this.#ghost) {
      this.#ghost = new PosedModel(this.model, this.actor, this.parent);
      for (const mesh of this.#ghost.meshes)
        Object.assign(mesh, { material: GHOST, castShadow: false, receiveShadow: false });
    }
    this.#ghost.pose(moment, "targets").visible = true;
  }

  /** To measure, or to cast a ray at. */
  meshesAt(moment) {
    this.result.pose(moment, null).updateMatrixWorld(true);
    return this.result.meshes;
  }

  dispose() {
    this.result.dispose();
    this.#ghost?.dispose();
  }
}
