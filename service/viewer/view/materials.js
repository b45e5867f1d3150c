// How things look, where no file says.
import * as THREE from "three";
import { themeColour } from "../dom.js";

/** Clear in the middle and bright at the rim. Where it meets the result, the result wins. */
export const GHOST = new THREE.MeshLambertMaterial({ emissive: themeColour("target"), color: 0, transparent: true });
Object.assign(GHOST, { depthWrite: false, polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 8 });
GHOST.onBeforeCompile = (shader) => {
  shader.fragmentShader = shader.fragmentShader.replace(
    "#include <dithering_fragment>",
    `float facing = min(abs(dot(normal, normalize(vViewPosition))), 1.0);
    gl_FragColor = vec4(linearToOutputTexel(vec4(emissive, 1.0)).rgb, 0.14 + 0.6 * (1.0 - facing) * (1.0 - facing));`,
  );
};

/** A shade for a body's faces, so that its edges and its spin can be seen. */
export function markings(shapeType) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
  const pen = canvas.getContext("2d");
  const fill = (colour, ...rectangle) => Object.assign(pen, { fillStyle: colour }).fillRect(...rectangle);
  fill("#fff", 0, 0, 128, 128);
  if (shapeType === "box") {
    fill("#bdbdbd", 10, 10, 108, 108);
    fill("#e2e2e2", 12, 12, 104, 104);
  } else if (shapeType === "sphere") {
    for (const x of [0, 64]) fill("#c2c2c2", x, 0, 32, 128);
  }
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
}

const TINTS = [0xf1ece2, 0xf29478, 0x93c0ee, 0xa5d6a7, 0xf3d078, 0xe3b0cf].map((hex) => new THREE.Color(hex));

/** For characters that have no look of their own, so that they can be told apart. */
export const tint = (number) => TINTS[number % TINTS.length];
