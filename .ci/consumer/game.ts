// A game that has installed the package. It must pass `tsc --strict`, and then it is run.
import * as THREE from "three";
import { Client, Problem, type Schema } from "poseblend";
import { ActorObject } from "poseblend/three";

function check(condition: unknown, what: string): asserts condition {
  if (!condition) throw new Error(`It is not true that ${what}.`);
}

export async function play(address: string): Promise<void> {
  const client = new Client(address);
  const world = await client.call("POST", "/v1/worlds", { ground: true });
  const stream = client.stream(world.id, { short: true, rate: 120 });
  const hero = new ActorObject(stream, "hero");
  const scene = new THREE.Scene().add(hero);
  const struck = new Promise<Schema.HitEvent>((resolve) =>
    stream.addEventListener("events", ({ detail }) => detail.events.forEach((each) => each.type === "hit" && resolve(each))),
  );

  await stream.send({ op: "create_actor", id: "hero", asset: "mannequin", position: [2, 0, 0], ragdoll: {} });
  await hero.loaded;
  const shot = await stream.send({ op: "shoot", origin: [2, 1.3, 5], direction: [0, 0, -1], impulse: 40 });
  const stepped = await stream.send({ type: "step", steps: 10 });
  check(shot.results[0].hit?.bone === (await struck).bone, "the shot's hit is the event's");

  while (stream.newest?.step !== stepped.step) await new Promise((resolve) => setTimeout(resolve, 10));
  scene.updateMatrixWorld();
  const actor = await client.call("GET", `/v1/worlds/${world.id}/actors/hero`);
  const head = new THREE.Vector3().fromArray(actor.bones.find((bone) => bone.role === "head")!.position);
  check(hero.bone("head")!.getWorldPosition(new THREE.Vector3()).distanceTo(head) < 0.002, "the head is the API's");

  const played = await client.call("POST", `/v1/worlds/${world.id}/actors/hero/play`, { clip: "walk", speed: 2 });
  check(played.playback.speed === 2, "it plays");
  const model: Blob = await client.call("GET", `/v1/assets/${actor.asset}/model`);
  check(model.size > 1000 && (await client.list("/v1/assets"))[0].clips.length, "assets can be read");
  const refusal = await stream.send({ op: "fall", actor: "nobody" }).catch((error: unknown) => error);
  check(refusal instanceof Problem && refusal.code === "actor_not_found", "a refusal is a Problem");
  hero.dispose();
  stream.close();
  console.log("The installed JavaScript package passes tsc --strict, and draws a head where the API has it.");
}

/** Never run. Each of these must be an error. */
export async function mistakes(client: Client, event: Schema.Event): Promise<void> {
  const stream = client.stream("w");
  // @ts-expect-error
  stream.send({ op: "hitt", actor: "hero", impulse: [0, 0, 1] });
  // @ts-expect-error
  stream.send({ op: "hit", actor: "hero" });
  // @ts-expect-error
  client.call("POST", "/v1/worlds/w/actors/hero/play", { speed: "fast" });
  // @ts-expect-error
  (await client.call("GET", "/v1/worlds/w")).stepp;
  // @ts-expect-error
  (await client.call("POST", "/v1/worlds/w/actors/hero/fall?short=true")).bones;
  // @ts-expect-error
  (await stream.send({ type: "raycast", origin: [0, 1, 0], direction: [0, -1, 0] })).hit.point;
  // @ts-expect-error
  event.type === "fell" && event.impulse;
}
