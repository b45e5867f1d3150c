// Which part of a world to fit into view.
import * as THREE from "three";

const SCENERY = 15; // Metres across. What is larger is a level or a terrain, and would make specks of the rest.
const EMPTY_STAGE = new THREE.Box3(new THREE.Vector3(-1.5, 0, -1.5), new THREE.Vector3(1.5, 2, 1.5));

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Leaves out scenery, and the odd thing that has rolled far away. */
export function cornersToSee(boxes, ground) {
  const all = boxes.filter((box) => !box.isEmpty());
  const small = all.filter((box) => box.min.distanceTo(box.max) < SCENERY);
  const things = [small, all, [EMPTY_STAGE]].find((each) => each.length);
  const centre = new THREE.Vector3(...["x", "y", "z"].map((axis) => median(things.map((box) => box.min[axis]))));
  const far = 3 * median(things.map((box) => box.distanceToPoint(centre))) + 8;
  const corners = things
    .filter((box) => box.distanceToPoint(centre) <= far)
    .flatMap(({ min, max }) => [min, max, max.clone().setX(min.x), min.clone().setX(max.x).setZ(max.z)]);
  return ground ? [...corners, corners[0].clone().setY(0)] : corners;
}
