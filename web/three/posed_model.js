// A copy of a model, whose nodes get their world matrices from the stream.
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { readMatrix } from "./poses.js";

const EVERYWHERE = new THREE.Sphere(new THREE.Vector3(), Infinity);
const NOTHING = new THREE.Vector3();

export class PosedModel {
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

  /** `space` is the matrix of the server's world in the scene, if they are not the same. */
  pose(moment, layer = null, space = null) {
    for (const [id, { matrixWorld, parent }] of this.nodes) {
      const wasDeleted = !readMatrix(moment, id, layer, matrixWorld);
      if (wasDeleted) matrixWorld.copy(parent.matrixWorld).scale(NOTHING);
      else if (space) matrixWorld.premultiply(space);
    }
    return this.root;
  }

  /** Geometry and materials belong to the model, and stay. */
  dispose() {
    this.root.removeFromParent();
    for (const mesh of this.meshes) mesh.skeleton?.dispose();
  }
}
