// Colliders as geometry.
import * as THREE from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";

// Shapes that differ only in size share a geometry, so that thousands can be drawn at once.
const SIZES = {
  box: ({ size }) => size,
  sphere: ({ radius }) => [radius, radius, radius],
  cylinder: ({ radius, height }) => [radius, height, radius],
};

const GEOMETRIES = {
  box: () => new THREE.BoxGeometry(),
  sphere: () => new THREE.SphereGeometry(1, 24, 16),
  cylinder: () => new THREE.CylinderGeometry(1, 1, 1, 32),
  capsule: ({ radius, height }) => new THREE.CapsuleGeometry(radius, height - 2 * radius, 8, 20),
  convex_hull: ({ points }) => new ConvexGeometry(points.map((point) => new THREE.Vector3(...point))),
  mesh({ vertices, triangles }) {
    const geometry = new THREE.BufferGeometry().setIndex(triangles.flat());
    const flat = geometry.setAttribute("position", new THREE.Float32BufferAttribute(vertices.flat(), 3)).toNonIndexed();
    flat.computeVertexNormals();
    return flat;
  },
  height_field({ heights, size }) {
    const geometry = new THREE.PlaneGeometry(...size, heights[0].length - 1, heights.length - 1).rotateX(-Math.PI / 2);
    heights.flat().forEach((height, index) => geometry.attributes.position.setY(index, height));
    geometry.computeVertexNormals();
    return geometry;
  },
};

/** What its geometry is known by, and where that lies on the body. Null for a shape that is newer than this page. */
export function pieceOf({ shape, position, rotation }) {
  if (!(shape.type in GEOMETRIES)) return null;
  const size = SIZES[shape.type]?.(shape);
  const scale = new THREE.Vector3(...(size ?? [1, 1, 1]));
  const matrix = new THREE.Matrix4().compose(new THREE.Vector3(...position), new THREE.Quaternion(...rotation), scale);
  return { shape, matrix, key: size ? shape.type : JSON.stringify(shape) };
}

export const geometryOf = (shape) => GEOMETRIES[shape.type](shape);

/** The ends of line segments, three numbers to each. */
export function outlineOf(shape, geometry) {
  if (shape.type === "sphere") return capsuleOutline(1, 0);
  if (shape.type === "capsule") return capsuleOutline(shape.radius, shape.height - 2 * shape.radius);
  return new THREE.EdgesGeometry(geometry, shape.type === "cylinder" ? 30 : 1).attributes.position.array;
}

/** `length` is between the centres of the caps, along Y. */
export function capsuleOutline(radius, length) {
  const points = [];
  const arc = (steps, turn, at) => {
    for (let n = 0; n < steps; n++) for (const end of [n, n + 1]) points.push(...at((turn * end) / steps));
  };
  for (const side of [1, -1]) {
    const y = (side * length) / 2;
    arc(20, 2 * Math.PI, (angle) => [radius * Math.cos(angle), y, radius * Math.sin(angle)]);
    arc(10, Math.PI, (angle) => [radius * Math.cos(angle), y + side * radius * Math.sin(angle), 0]);
    arc(10, Math.PI, (angle) => [0, y + side * radius * Math.sin(angle), radius * Math.cos(angle)]);
    points.push(side * radius, y, 0, side * radius, -y, 0, 0, y, side * radius, 0, -y, side * radius);
  }
  return points;
}
