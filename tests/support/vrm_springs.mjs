// Simulates a VRM's spring bones in three-vrm at 60 Hz. Each job has a file, and the model's frame in each step.
import fs from "node:fs";
import { VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.self = globalThis;
globalThis.ProgressEvent ??= class {};

async function simulate({ file, frames }) {
  const loader = new GLTFLoader()
    .register(() => ({ name: "without_images", loadTexture: async () => new THREE.Texture() }))
    .register((parser) => new VRMSpringBoneLoaderPlugin(parser));
  const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
  const nodes = await gltf.parser.getDependencies("node");
  return frames.map((frame) => {
    gltf.scene.position.fromArray(frame);
    gltf.scene.quaternion.fromArray(frame, 3);
    gltf.scene.updateMatrixWorld(true);
    gltf.userData.vrmSpringBoneManager.update(1 / 60);
    gltf.scene.updateMatrixWorld(true);
    return nodes.map((node) => node.getWorldPosition(new THREE.Vector3()).toArray());
  });
}

const found = [];
for (const job of JSON.parse(fs.readFileSync(0, "utf8"))) found.push(await simulate(job));
process.stdout.write(JSON.stringify(found));
