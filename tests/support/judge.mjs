// Judges files with the Khronos validator and plays them in three.js. Reads jobs as JSON, and prints what it found.
import fs from "node:fs";
import path from "node:path";
import validator from "gltf-validator";
import * as THREE from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.self = globalThis;
globalThis.ProgressEvent ??= class {};
console.warn = () => {};

async function validate(file) {
  const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
  const report = await validator.validateBytes(fs.readFileSync(file), { externalResourceFunction: beside, maxIssues: 0 });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code);
}

async function loadGltf(file) {
  const withoutImages = () => ({ name: "without_images", loadTexture: async () => new THREE.Texture() });
  const gltf = await new GLTFLoader().register(withoutImages).parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
  return { root: gltf.scene, nodes: await gltf.parser.getDependencies("node"), clips: gltf.animations };
}

function loadBvh(file) {
  const { skeleton, clip } = new BVHLoader().parse(fs.readFileSync(file, "utf8"));
  return { root: skeleton.bones[0], nodes: skeleton.bones.filter((bone) => bone.name !== "ENDSITE"), clips: [clip] };
}

async function play({ file, times, clip = -1 }) {
  const { root, nodes, clips } = file.endsWith(".bvh") ? loadBvh(file) : await loadGltf(file);
  const mixer = new THREE.AnimationMixer(root);
  const action = mixer.clipAction(clips.at(clip)).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  const morphing = [];
  root.traverse((each) => each.morphTargetInfluences && morphing.push(each));
  const frames = times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    root.updateMatrixWorld(true);
    return [nodes.map((node) => node.matrixWorld.toArray()), morphing.flatMap((mesh) => mesh.morphTargetInfluences)];
  });
  return { names: nodes.map((node) => node.name), matrices: frames.map((each) => each[0]), morphs: frames.map((each) => each[1]) };
}

const found = [];
for (const job of JSON.parse(fs.readFileSync(0, "utf8"))) {
  found.push(job.times ? await play(job) : await validate(job.file));
}
process.stdout.write(JSON.stringify(found));
