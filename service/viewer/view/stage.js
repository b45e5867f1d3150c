// The renderer, the lights and the floor.
import * as THREE from "three";
import { themeColour } from "../dom.js";

const TO_SUN = new THREE.Vector3(0.45, 1, 0.6).normalize();
const SUN_AXES = new THREE.Quaternion().setFromRotationMatrix(
  new THREE.Matrix4().lookAt(TO_SUN, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP),
);
const SHADOW_TEXELS = 2048;

export class Stage {
  scene = new THREE.Scene();
  #sun = new THREE.DirectionalLight(0xfff3e2, 2.3);
  #floor = makeFloor(true);
  #grid = makeFloor(false);

  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, context: canvas.getContext("webgl2") });
    this.renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.#sun.shadow.radius = 2;
    this.scene.background = new THREE.Color(themeColour("backdrop"));
    const sky = new THREE.HemisphereLight(0xdde8ff, 0x70655c, 1.5);
    this.scene.add(sky, this.#sun, this.#sun.target, this.#floor, this.#grid);
    this.showGround(true);
  }

  /** A world with no ground gets only a grid, so that nothing seems to fall through a floor. */
  showGround(ground) {
    this.#floor.visible = ground;
    this.#grid.visible = !ground;
  }

  resize(width, height) {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.setSize(width, height, false);
  }

  render(camera, focus) {
    const distance = camera.position.distanceTo(focus);
    for (const disc of [this.#floor, this.#grid]) {
      disc.position.set(focus.x, 0, focus.z);
      disc.scale.setScalar(Math.max(5 * distance, 8 * Math.abs(camera.position.y), 22));
    }
    this.#aimSun(focus, distance);
    this.renderer.render(this.scene, camera);
  }

  /** Shadows cover what is looked at. They move in whole texels, or their edges would crawl. */
  #aimSun(focus, distance) {
    const reach = 1.5 ** Math.ceil(Math.log(Math.max(1.1 * distance, 5)) / Math.log(1.5));
    const texel = (2 * reach) / SHADOW_TEXELS;
    const { shadow, target, position } = this.#sun;
    target.position.copy(focus).applyQuaternion(SUN_AXES.clone().invert()).divideScalar(texel).round();
    target.position.multiplyScalar(texel).applyQuaternion(SUN_AXES);
    position.copy(target.position).addScaledVector(TO_SUN, 2 * reach);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 2.5 * texel;
  }
}

/**
 * A disc with a line every metre, which fades into the backdrop. It fills the view, so it is kept cheap to draw.
 * Unless it is `solid`, it has only the lines.
 */
function makeFloor(solid) {
  const material = new THREE.ShadowMaterial({
    transparent: !solid,
    depthWrite: solid,
    side: solid ? THREE.FrontSide : THREE.DoubleSide,
  });
  Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  const colour = solid
    ? "mix(backdrop, ground * (1.0 + 0.15 * line) * mix(0.66, 1.0, getShadowMask()), near), 1.0"
    : "ground * 1.2, 0.5 * line * near";
  material.customProgramCacheKey = () => colour;
  material.onBeforeCompile = (shader) => {
    for (const name of ["backdrop", "ground"]) {
      shader.uniforms[name] = { value: new THREE.Color(themeColour(name)).convertLinearToSRGB() };
    }
    const shared = "varying vec2 place; varying vec2 outward; uniform vec3 backdrop; uniform vec3 ground;\n";
    shader.vertexShader = (shared + shader.vertexShader).replace(
      "#include <begin_vertex>",
      "#include <begin_vertex>\nplace = (modelMatrix * vec4(position, 1.0)).xz; outward = position.xz;",
    );
    shader.fragmentShader = `${shared}${shader.fragmentShader.split("void main")[0]}
      void main() {
        vec2 width = fwidth(place);
        vec2 lines = (1.0 - min(abs(fract(place - 0.5) - 0.5) / width, 1.0)) * (1.0 - smoothstep(0.03, 0.3, width));
        float line = max(lines.x, lines.y);
        float near = pow(1.0 - smoothstep(0.0, 1.0, length(outward)), 3.0);
        gl_FragColor = vec4(${colour});
      }`;
  };
  const floor = new THREE.Mesh(new THREE.CircleGeometry(1, 24).rotateX(-Math.PI / 2), material);
  return Object.assign(floor, { receiveShadow: solid });
}
