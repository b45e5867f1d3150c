// The look of an actor that has a glTF file: copies of its scene, whose nodes get their world matrices from the stream.
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { GHOST } from "./materials.js";
import { readMatrix } from "./poses.js";

const EVERYWHERE = new THREE.Sphere(new THREE.Vector3(), Infinity);
const NOTHING = new THREE.Vector3();

class Copy {
  nodes = new Map(); // By id.
  meshes = [];

  constructor(model, actor, parent) {
    this.root = Object.assign(clone(model), { visible: false });
    parent.add(this.root);
    this.root.traverse((object) => {
      if (object.userData.node !== undefined) {
        object.matrixAutoUpdate = object.matrixWorldAutoUpdate = false;
        this.nodes.set(`${actor}.${object.userData.node}`, object);
      }
      if (object.isMesh) this.meshes.push(object);
      // A skinned mesh's own bounds are those of its first pose, so whole figures are culled instead.
      if (object.isSkinnedMesh)
        Object.assign(object, { boundingSphere: EVERYWHERE, boundingBox: null, frustumCulled: false });
    });
  }

  pose(moment, layer) {
    for (const [id, { matrixWorld, parent }] of this.nodes) {
      if (!readMatrix(moment, id, layer, matrixWorld)) matrixWorld.copy(parent.matrixWorld).scale(NOTHING); // It was deleted.
    }
    return this.root;
  }
}

export class Puppet {
  #ghost = null;

  constructor(model, actor, parent) {
    Object.assign(this, { model, actor, parent });
    this.result = new Copy(model, actor, parent);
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
      this.#ghost = new Copy(this.model, this.actor, this.parent);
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
    for (const copy of [this.result, this.#ghost].filter(Boolean)) {
      copy.root.removeFromParent();
      for (const mesh of copy.meshes) mesh.skeleton?.dispose();
    }
  }
}
