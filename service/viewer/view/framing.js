// Which part of a world to fit into view.
import * as THREE from "three";

const SCENERY = 15; // Metres across. What is larger is a level or a terrain, and would make specks of the rest.
const EMPTY_STAGE = new THREE.Box3(new THREE.Vector3(-1.5, 0, -1.5), new THREE.Vector3(1.5, 2, 1.5));

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** `things` are `{ box, isLoose }`. It leaves out scenery, and whatever has rolled or flown far away. */
export function cornersToSee(things, ground) {
  const all = things.filter(({ box }) => !box.isEmpty());
  const small = all.filter(({ box }) => box.min.distanceTo(box.max) < SCENERY);
  const boxes = withoutStrays([small, all, [{ box: EMPTY_STAGE }]].find((each) => each.length));
  const corners = boxes.flatMap(({ min, max }) => [
    min,
    max,
    max.clone().setX(min.x),
    min.clone().setX(max.x).setZ(max.z),
  ]);
  if (!ground) return corners;
  return [...corners.map((corner) => corner.clone().setY(Math.max(corner.y, 0))), corners[0].clone().setY(0)];
}

function withoutStrays(things) {
  const centre = new THREE.Vector3(...["x", "y", "z"].map((axis) => median(things.map(({ box }) => box.min[axis]))));
  const usual = median(things.map(({ box }) => box.distanceToPoint(centre)));
  const isNear = ({ box, isLoose }) => box.distanceToPoint(centre) <= (isLoose ? 2 * usual + 2 : 3 * usual + 8);
  return things.filter(isNear).map(({ box }) => box);
}
