// The look of a bare skeleton. Its model is a rigid piece on each bone, so a whole crowd takes one draw call a bone.
import * as THREE from "three";
import { Batch } from "./batch.js";
import { GHOST } from "./materials.js";
import { readMatrix } from "poseblend/three";

const PLASTIC = new THREE.MeshPhongMaterial({ shininess: 24, specular: 0x1c1c1c });
const matrix = new THREE.Matrix4();

/** What all the dolls of one asset share. */
export class Mould {
  constructor(model, parent) {
    this.pieces = [...cutAtJoints(model)].map(([node, geometry]) => {
      return { node, geometry, solid: new Batch(parent, geometry, PLASTIC), ghost: new Batch(parent, geometry, GHOST) };
    });
  }

  clear() {
    for (const { solid, ghost } of this.pieces) for (const batch of [solid, ghost]) batch.clear();
  }

  dispose() {
    for (const { geometry, solid, ghost } of this.pieces) for (const each of [geometry, solid, ghost]) each.dispose();
  }
}

/** It is drawn as a `Puppet` is, but owns nothing to hide or free. */
export class Doll {
  constructor(mould, actor, colour) {
    Object.assign(this, { pieces: mould.pieces, colour, isEmpty: !mould.pieces.length });
    this.ids = this.pieces.map(({ node }) => `${actor}.${node}`);
  }

  draw(moment) {
    this.ids.forEach(
      (id, at) => readMatrix(moment, id, null, matrix) && this.pieces[at].solid.add(id, matrix, this.colour),
    );
  }

  drawGhost(moment) {
    this.ids.forEach(
      (id, at) => readMatrix(moment, id, "targets", matrix) && this.pieces[at].ghost.add(id, matrix, this.colour),
    );
  }

  meshesAt(moment) {
    return this.pieces.flatMap(({ node, geometry }, at) => {
      const mesh = Object.assign(new THREE.Mesh(geometry, PLASTIC), {
        userData: { node },
        matrixWorldAutoUpdate: false,
      });
      return readMatrix(moment, this.ids[at], null, mesh.matrixWorld) ? mesh : [];
    });
  }
}

/** A geometry for each node, in that node's own axes. */
function cutAtJoints(model) {
  const parts = new Map();
  const vector = new THREE.Vector3();
  for (const { geometry, skeleton, bindMatrix } of model.getObjectsByProperty("isSkinnedMesh", true)) {
    const { position, normal, skinIndex } = geometry.attributes;
    const toBones = skeleton.boneInverses.map((inverse) => inverse.clone().multiply(bindMatrix));
    const places = new Map();
    for (const vertex of geometry.index.array) {
      const joint = skinIndex.getX(vertex);
      const { node } = skeleton.bones[joint].userData;
      if (!parts.has(node)) parts.set(node, { positions: [], normals: [], corners: [] });
      const { positions, normals, corners } = parts.get(node);
      if (!places.has(vertex)) {
        places.set(vertex, positions.length / 3);
        positions.push(...vector.fromBufferAttribute(position, vertex).applyMatrix4(toBones[joint]));
        normals.push(...vector.fromBufferAttribute(normal, vertex).transformDirection(toBones[joint]));
      }
      corners.push(places.get(vertex));
    }
  }
  return [...parts].map(([node, { positions, normals, corners }]) => [
    node,
    new THREE.BufferGeometry()
      .setIndex(corners)
      .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
      .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3)),
  ]);
}
