// Plays each {avatar, animation, times} of standard input with three-vrm, and prints where its humanoid bones are.
import { readFileSync } from "node:fs";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import * as THREE from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

globalThis.self = globalThis;
console.warn = () => {};

function load(file, Plugin) {
  const loader = new GLTFLoader();
  loader.register((parser) => {
    parser.loadTexture = parser.loadImageSource = async () => new THREE.Texture();
    return new Plugin(parser);
  });
  return loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
}

const answers = [];
for (const { avatar, animation, times } of JSON.parse(readFileSync(0, "utf8"))) {
  const { vrm } = (await load(avatar, VRMLoaderPlugin)).userData;
  const [motion] = (await load(animation, VRMAnimationLoaderPlugin)).userData.vrmAnimations;
  const mixer = new THREE.AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip(motion, vrm)).play();
  answers.push(
    times.map((time) => {
      mixer.setTime(time);
      vrm.humanoid.update();
      const bones = Object.entries(vrm.humanoid.rawHumanBones).map(([name, { node }]) => [
        name,
        [...node.getWorldPosition(new THREE.Vector3()), ...node.getWorldQuaternion(new THREE.Quaternion()).toArray()],
      ]);
      return Object.fromEntries(bones);
    }),
  );
}
console.log(JSON.stringify(answers));
