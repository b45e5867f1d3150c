// Plays a clip on many copies of a glTF's nodes, one frame for each line of input. Arguments: file, clip, count.
// Each answer is the processor time so far, in seconds.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { AnimationMixer, Scene } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [file, clipName, count] = process.argv.slice(2);
const document = JSON.parse(readFileSync(file, "utf8"));
for (const buffer of document.buffers) {
  buffer.uri = "data:application/octet-stream;base64," + readFileSync(join(dirname(file), buffer.uri), "base64");
}
for (const node of document.nodes) {
  delete node.mesh; // Only nodes are timed, on both sides.
  delete node.skin;
}
globalThis.ProgressEvent ??= class {};
const gltf = await new GLTFLoader().parseAsync(JSON.stringify(document), "");
const clip = gltf.animations.find((each) => each.name === clipName);

const scene = new Scene();
const mixers = Array.from({ length: Number(count) }, (_, index) => {
  const copy = gltf.scene.clone();
  scene.add(copy);
  const mixer = new AnimationMixer(copy);
  mixer.clipAction(clip).play().time = (clip.duration * index) / count;
  return mixer;
});

for await (const _ of createInterface({ input: process.stdin })) {
  for (const mixer of mixers) mixer.update(1 / 60);
  scene.updateMatrixWorld();
  const { user, system } = process.cpuUsage();
  console.log((user + system) / 1e6);
}
