// Finding what is under the pointer, in the world as it was last drawn.
import * as THREE from "three";
import { readPosition } from "poseblend/three";

const FLOOR = new THREE.Plane(new THREE.Vector3(0, 1, 0));
const GROUND_SLACK = 0.3; // Metres.
const SLACK = 0.008; // Radians. A thin, moving limb is hard to click exactly.

/**
 * Gives `{ id, bone, point, isFloor }`, where `id` is null for the ground or the sky. Characters are found by their
 * capsules, and if `exact` also by their triangles, which is too slow to do on every move of the pointer.
 */
export function pick(view, raycaster, exact) {
  const { ray } = raycaster;
  const hits = view.moment ? view.bodies.raycast(raycaster) : [];
  for (const figure of view.moment ? view.figures.values() : []) {
    if (!figure.inView || !ray.intersectsSphere(figure.bounds)) continue;
    const capsules = figure.placedCapsules(view.moment);
    const hit = (exact && onMeshes(figure, capsules, raycaster, view.moment)) || onCapsules(capsules, ray);
    if (hit) hits.push({ id: figure.id, ...hit });
  }
  const floor = ray.intersectPlane(FLOOR, new THREE.Vector3());
  // What has sunk into the ground is hidden by it.
  const ground = floor && view.session.stream?.world?.ground ? floor.distanceTo(ray.origin) + GROUND_SLACK : Infinity;
  return (
    least(
      hits.filter((hit) => hit.distance < ground),
      (hit) => hit.distance,
    ) ?? {
      id: null,
      isFloor: Boolean(floor),
      point: floor ?? ray.at(view.orbit.distance, new THREE.Vector3()),
    }
  );
}

function onCapsules(capsules, ray) {
  const hits = capsules.flatMap(({ a, b, radius, bone }) => {
    const [onRay, onAxis] = [new THREE.Vector3(), new THREE.Vector3()];
    if (a.equals(b)) ray.closestPointToPoint(onAxis.copy(a), onRay);
    else ray.distanceSqToSegment(a, b, onRay, onAxis);
    const [gap, along] = [onRay.distanceTo(onAxis), onRay.distanceTo(ray.origin)];
    if (gap > radius + SLACK * along) return [];
    const distance = along - Math.sqrt(Math.max(radius ** 2 - gap ** 2, 0));
    return { bone, distance, grazes: gap > radius, point: ray.at(distance, onRay) };
  });
  return least(hits, (hit) => hit.distance + (hit.grazes ? 1000 : 0));
}

function onMeshes(figure, capsules, raycaster, moment) {
  if (capsules.length && !raycaster.ray.intersectsBox(figure.box(moment).expandByScalar(0.3 * figure.height)))
    return null;
  const [hit] = raycaster.intersectObjects(figure.look?.meshesAt(moment) ?? [], false);
  if (!hit) return null;
  const { point, distance } = hit;
  const toCapsule = ({ a, b, radius }) =>
    (a.equals(b) ? a : new THREE.Line3(a, b).closestPointToPoint(point, true, new THREE.Vector3())).distanceTo(point) -
    radius;
  return { point, distance, bone: least(capsules, toCapsule)?.bone ?? moverOf(hit, figure, moment) };
}

/** For a figure with no ragdoll: the nearest joint of the skin that was hit, or else the mesh's own node. */
function moverOf({ object, point }, figure, moment) {
  const joints = object.skeleton?.bones.map((bone) => bone.userData.node) ?? [
    object.userData.node ?? object.parent.userData.node,
  ];
  return least(joints, (index) => readPosition(moment, `${figure.id}.${index}`)?.distanceTo(point) ?? Infinity) ?? null;
}

function least(items, measure) {
  return items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);
}
