// From the stream's ten numbers to three.js.
import * as THREE from "three";

const numbers = new Float64Array(10);
const position = new THREE.Vector3();
const rotation = new THREE.Quaternion();
const scale = new THREE.Vector3();
const UNSCALED = new THREE.Vector3(1, 1, 1);

/** Writes a node's world matrix, or gives null if there is no such node. */
export function readMatrix(moment, id, layer, out) {
  return read(moment, id, layer) && out.compose(position, rotation, scale.fromArray(numbers, 7));
}

/** The same without the scale, which colliders ignore. */
export function readFrame(moment, id, layer, out) {
  return read(moment, id, layer) && out.compose(position, rotation, UNSCALED);
}

export function readPosition(moment, id, out = new THREE.Vector3()) {
  return read(moment, id, null) && out.copy(position);
}

function read(moment, id, layer) {
  if (!moment.pose(id, layer, numbers)) return null;
  position.fromArray(numbers);
  return rotation.fromArray(numbers, 3);
}
