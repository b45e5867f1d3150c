// Models as the stage lights them.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { Models as PlainModels } from "poseblend/three";

export class Models extends PlainModels {
  #surroundings = null;

  async read(asset) {
    const scene = await super.read(asset);
    scene.traverse((object) => object.isMesh && this.#light(object));
    return scene;
  }

  /** Metal is black unless it has something to reflect. */
  #light({ material }) {
    if (!(material.metalness > 0.5)) return;
    this.#surroundings ??= new THREE.PMREMGenerator(this.renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
      size: 64,
    });
    Object.assign(material, { envMap: this.#surroundings.texture, envMapIntensity: 0.6 });
  }
}
