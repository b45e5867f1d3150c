// Plays FBX files in three.js. Reads their paths as JSON, and prints each at rest and at some keys of each clip.
import fs from "node:fs";
import * as THREE from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

const MOMENTS = 4;
const MOST_CORNERS = 1500; // Of each mesh.

globalThis.window = globalThis;
console.warn = () => {};
THREE.TextureLoader.prototype.load = () => new THREE.Texture();

// three.js drops weights past the fourth, and gives a vertex that has none to any bone. Such corners are left out.
const { normalizeSkinWeights } = THREE.SkinnedMesh.prototype;
THREE.SkinnedMesh.prototype.normalizeSkinWeights = function () {
  const weights = this.geometry.attributes.skinWeight;
  this.doubtful = Array.from({ length: weights.count }, (_, corner) => {
    const own = new THREE.Vector4().fromBufferAttribute(weights, corner);
    return own.w > 0 || own.manhattanLength() === 0;
  });
  normalizeSkinWeights.call(this);
};

function measure(root, clip, time) {
  root.updateMatrixWorld(true);
  const joints = [];
  const vertices = [];
  root.traverse((each) => {
    // A bone that is in two skins has a twin under it.
    if (each.isBone && each.parent.ID !== each.ID)
      joints.push([each.userData.originalName, each.getWorldPosition(new THREE.Vector3()).toArray()]);
    if (!each.isMesh) return;
    each.morphTargetInfluences?.fill(0);
    const count = each.geometry.attributes.position?.count ?? 0;
    for (let corner = 0; corner < count; corner += Math.ceil(count / MOST_CORNERS)) {
      if (each.doubtful?.[corner]) continue;
      vertices.push(each.getVertexPosition(corner, new THREE.Vector3()).applyMatrix4(each.matrixWorld).toArray());
    }
  });
  return { clip, time, joints, vertices };
}

// Where one axis of a translation has no key, three.js holds it instead of interpolating, so it is not exact there.
function play(file) {
  const root = new FBXLoader().parse(new Uint8Array(fs.readFileSync(file)).buffer, "");
  const poses = [measure(root, null, 0)];
  for (const clip of root.animations.filter((each) => each.tracks.length)) {
    const ofBones = clip.tracks.filter((track) => root.getObjectByName(track.name.split(".")[0])?.isBone);
    const keys = [...new Set(ofBones.flatMap((track) => [...track.times]))].sort((a, b) => a - b);
    const mixer = new THREE.AnimationMixer(root);
    const action = Object.assign(mixer.clipAction(clip).setLoop(THREE.LoopOnce), { clampWhenFinished: true });
    for (let moment = 0; keys.length && moment < MOMENTS; moment++) {
      const time = keys[Math.round((moment * (keys.length - 1)) / (MOMENTS - 1))];
      action.reset().play();
      mixer.setTime(time);
      poses.push(measure(root, clip.name, time - keys[0]));
    }
    mixer.stopAllAction();
  }
  return { metres: root.userData.unitScaleFactor / 100, poses };
}

process.stdout.write(JSON.stringify(JSON.parse(fs.readFileSync(0, "utf8")).map(play)));
