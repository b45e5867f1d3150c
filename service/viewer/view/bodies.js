// Drawing the nodes that are not actors: bodies as their colliders, and the rest as markers.
import * as THREE from "three";
import { themeColour } from "../dom.js";
import { Batch } from "./batch.js";
import { GHOST, markings } from "./materials.js";
import { readFrame } from "poseblend/three";
import { geometryOf, outlineOf, pieceOf } from "./shapes.js";

const TIPS = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
const MARKER = {
  shape: { type: "convex_hull", points: TIPS.map((tip) => tip.map((value) => 0.07 * value)) },
  position: [0, 0, 0],
  rotation: [0, 0, 0, 1],
};
const FLOOR_SLOPE = 0.7; // The least upward part of the normal of what can be stood on.
const SENSOR = new THREE.MeshLambertMaterial({ transparent: true, opacity: 0.2, depthWrite: false });
const frame = new THREE.Matrix4();
const placed = new THREE.Matrix4();

/** One geometry, in each of the ways that it is drawn. */
class Kind {
  #outline = null;

  constructor(parent, shape, material) {
    this.shape = shape;
    this.geometry = geometryOf(shape);
    this.geometry.computeBoundingBox();
    this.batches = [material, SENSOR, GHOST].map((each) => new Batch(parent, this.geometry, each));
    [this.solid, this.sensor, this.ghost] = this.batches;
  }

  get outline() {
    return (this.#outline ??= outlineOf(this.shape, this.geometry));
  }

  dispose() {
    for (const each of [...this.batches, this.geometry]) each.dispose();
  }
}

export class Bodies {
  group = new THREE.Group();
  entries = new Map(); // By id: the part, its colour and its pieces.
  #kinds = new Map();
  #materials = new Map();
  #colours = new Map();

  setParts(parts) {
    const before = this.entries;
    const used = new Set();
    this.entries = new Map();
    for (const part of parts.values()) {
      if (part.actor && !part.body) continue;
      const entry = before.get(part.id)?.part === part ? before.get(part.id) : this.#entryOf(part);
      this.entries.set(part.id, entry);
      for (const piece of entry.pieces) used.add(piece.key);
    }
    for (const [key, kind] of this.#kinds) if (!used.has(key) && this.#kinds.delete(key)) kind.dispose();
  }

  update(moment, shows) {
    for (const kind of this.#kinds.values()) for (const batch of kind.batches) batch.clear();
    for (const { part, pieces, colour } of this.entries.values()) {
      const draw = (layer, batch) =>
        this.each(moment, part.id, layer, (kind, matrix) => kind[batch].add(part.id, matrix, colour), pieces);
      if (shows.result) draw(null, part.body?.sensor ? "sensor" : "solid");
      if (shows.target && (moment.has(part.id, "targets") || (!shows.result && part.authority === "blended")))
        draw("targets", "ghost");
    }
  }

  /** Calls `visit` with the kind and the world matrix of each of a node's pieces. */
  each(moment, id, layer, visit, pieces = this.entries.get(id)?.pieces ?? []) {
    if (readFrame(moment, id, layer, frame))
      for (const piece of pieces) visit(piece.kind, placed.multiplyMatrices(frame, piece.matrix));
  }

  box(moment, id) {
    const box = new THREE.Box3();
    this.each(moment, id, null, (kind, matrix) => box.union(kind.geometry.boundingBox.clone().applyMatrix4(matrix)));
    return box;
  }

  /** Where a ray meets what was last drawn, as `{ id, point, distance, isFloor }`. Sensors let it through. */
  raycast(raycaster) {
    return [...this.#kinds.values()].flatMap(({ solid }) => {
      const [hit] = solid.owners.length ? raycaster.intersectObject(solid.mesh) : [];
      if (!hit) return [];
      solid.mesh.getMatrixAt(hit.instanceId, placed);
      const normal = hit.face.normal.clone().applyNormalMatrix(new THREE.Matrix3().getNormalMatrix(placed));
      const { point, distance } = hit;
      return { id: solid.owners[hit.instanceId], point, distance, isFloor: Math.abs(normal.y) > FLOOR_SLOPE };
    });
  }

  #entryOf(part) {
    const pieces = (part.body?.colliders.length ? part.body.colliders : [MARKER]).map(pieceOf).filter(Boolean);
    for (const piece of pieces) {
      const material = () => this.#materialOf(piece.shape.type);
      piece.kind = remembered(this.#kinds, piece.key, () => new Kind(this.group, piece.shape, material()));
    }
    return {
      part,
      pieces,
      colour: remembered(this.#colours, part.authority, () => new THREE.Color(themeColour(part.authority))),
    };
  }

  #materialOf(type) {
    const side = type === "mesh" || type === "height_field" ? THREE.DoubleSide : THREE.FrontSide;
    return remembered(this.#materials, type, () => new THREE.MeshLambertMaterial({ map: markings(type), side }));
  }
}

function remembered(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}
