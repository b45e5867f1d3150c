// Hitting things, throwing balls at them, and blasts.
import * as THREE from "three";
import { readFrame, readPosition } from "poseblend/three";

const PERSON = 70; // Kilograms. A strength is the impulse that a character of this mass gets.
const BALL_SPEED = 13;
const BALL_RANGE = 6; // From further off, a throw would be a lob.
const MOST_BALLS = 12;
const ASIDE = 1.15; // Radians from the line of sight. A blow straight along it would move only a few pixels.
const OFF_CENTRE = 0.06; // In heights. A click further to one side pushes toward the other.
const BLAST_RADIUS = 3; // Metres.
const BLAST_SPEED = 0.05; // The most m/s that a prop gains, for each N·s of strength. It should stay in the picture.
const BLAST_OFFSET = 0.5; // Metres before a character that is clicked.

export const BLAST = 4; // Times the strength, at its centre.
export const BALL_ID = /^thrown-ball-(\d+)$/;

/** `target` is `{ id, bone, point }`. Gives the blow's `point`, `direction` and `size`. */
export async function hit(view, target, strength) {
  const { session } = view;
  const part = session.parts.get(target.id);
  const point = asItIsNow(view, part.actor ? `${part.id}.${target.bone}` : part.id, target.point);
  const direction = acrossView(view, target);
  // A crate has no muscles to resist with, but it has friction, so it is given a little more.
  const mass = part.actor
    ? (part.actor.mass ?? PERSON)
    : 1.5 * (await session.call("GET", `/nodes/${part.id}`)).body.mass;
  const size = (strength * mass) / PERSON;
  const blow = { impulse: direction.clone().multiplyScalar(size).toArray(), point: point.toArray() };
  await session.apply(
    part.actor
      ? { op: "hit", actor: part.id, bone: target.bone ?? "hips", ...blow }
      : { op: "impulse", node: part.id, ...blow },
  );
  return { point, direction, size };
}

export async function blast(view, target, strength) {
  const point = target.point.clone();
  // From the surface that faces the camera, it would throw that straight away from the eye.
  const part = view.session.parts.get(target.id);
  if (part?.actor || part?.body?.type === "dynamic")
    point.addScaledVector(acrossView(view, target), -BLAST_OFFSET).setY(view.boxOf(target.id).min.y);
  const size = BLAST * strength;
  const limits = { radius: BLAST_RADIUS, max_speed: BLAST_SPEED * strength };
  await view.session.apply({ op: "blast", center: point.toArray(), impulse: size, ...limits });
  return { point, size, reach: BLAST_RADIUS };
}

/** A level direction, mostly across the picture: away from the side that was clicked, or else toward the middle. */
function acrossView(view, { id, point }) {
  const away = point.clone().sub(view.orbit.camera.position).setY(0).normalize();
  const right = new THREE.Vector3(-away.z, 0, away.x);
  const [box, towardMiddle] = [view.boxOf(id), view.orbit.focus.clone().sub(point).dot(right)];
  const towardBody = (view.middleOf(id) ?? point).clone().sub(point).dot(right);
  const side = Math.abs(towardBody) > OFF_CENTRE * (box.max.y - box.min.y) ? towardBody : towardMiddle;
  return away.multiplyScalar(Math.cos(ASIDE)).addScaledVector(right, Math.sin(ASIDE) * (side < 0 ? -1 : 1));
}

/** The ball has the momentum of a hit of that strength, and is aimed ahead of what moves. */
export function throwBall(view, target, strength) {
  const { session } = view;
  const toCamera = view.orbit.camera.position.clone().sub(target.point);
  const range = Math.max(Math.min(0.85 * toCamera.length(), BALL_RANGE), 0.5);
  const start = toCamera.setLength(range).add(target.point);
  const seconds = range / BALL_SPEED;
  const mass = strength / BALL_SPEED;
  const radius = 0.065 * Math.cbrt(mass);
  if (session.stream.world.ground) start.y = Math.max(start.y, 2 * radius);
  const aim = target.point.clone().addScaledVector(paceOf(view, target.id), seconds + 0.05);
  const velocity = aim
    .sub(start)
    .divideScalar(seconds)
    .addScaledVector(new THREE.Vector3(...session.stream.world.gravity), -seconds / 2);

  const numbers = [...session.parts.keys()]
    .flatMap((id) => BALL_ID.exec(id)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
  lastBall = Math.max(lastBall, ...numbers) + 1;
  const oldest = numbers.slice(0, 1 - MOST_BALLS).filter((number) => !retiring.has(number));
  for (const number of oldest) retiring.add(number);
  const colliders = [{ shape: { type: "sphere", radius }, restitution: 0.35, friction: 0.8 }];
  const body = { mass, colliders, linear_velocity: velocity.toArray(), angular_damping: 3 };
  return session
    .apply(...oldest.map((number) => ({ op: "delete_node", node: `thrown-ball-${number}` })), {
      op: "create_node",
      id: `thrown-ball-${lastBall}`,
      authority: "physics",
      transform: { position: start.toArray() },
      body,
    })
    .finally(() => oldest.forEach((number) => retiring.delete(number)));
}

// A second throw can come before the stream has told of the first.
let lastBall = 0;
const retiring = new Set();

/** What is drawn is a moment old. This carries a point on a node to where that node has got to. */
export function asItIsNow(view, id, point) {
  const drawn = readFrame(view.moment, id, null, new THREE.Matrix4());
  const newest = readFrame(view.session.stream.newest, id, null, new THREE.Matrix4());
  return drawn && newest ? point.clone().applyMatrix4(drawn.invert()).applyMatrix4(newest) : point;
}

function paceOf(view, id) {
  const { newest } = view.session.stream;
  const [drawn, now] = [view.middleOf(id), readPosition(newest, view.figures.get(id)?.middle ?? id)];
  const seconds = newest.time - view.moment.time;
  return drawn && now && seconds > 0.01 ? now.sub(drawn).setY(0).divideScalar(seconds) : new THREE.Vector3();
}
