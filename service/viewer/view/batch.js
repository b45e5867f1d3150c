// Drawing many copies of one geometry at once. They are listed anew for each frame.
import * as THREE from "three";

export class Batch {
  mesh = null;
  owners = [];

  constructor(parent, geometry, material) {
    Object.assign(this, { parent, geometry, material });
  }

  clear() {
    this.owners.length = 0;
    if (this.mesh) Object.assign(this.mesh, { count: 0, visible: false });
  }

  add(owner, matrix, colour) {
    const index = this.owners.push(owner) - 1;
    if (index >= (this.mesh?.instanceMatrix.count ?? 0)) this.#grow(2 * index + 4);
    const mesh = Object.assign(this.mesh, { count: index + 1, visible: true });
    mesh.setMatrixAt(index, matrix);
    mesh.setColorAt(index, colour);
    mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
  }

  dispose() {
    this.mesh?.removeFromParent().dispose();
  }

  #grow(room) {
    const mesh = new THREE.InstancedMesh(this.geometry, this.material, room);
    mesh.setColorAt(0, new THREE.Color());
    for (const name of this.mesh ? ["instanceMatrix", "instanceColor"] : [])
      mesh[name].array.set(this.mesh[name].array);
    mesh.castShadow = mesh.receiveShadow = !this.material.transparent;
    Object.assign(mesh, { frustumCulled: false, boundingSphere: new THREE.Sphere(new THREE.Vector3(), Infinity) });
    this.dispose();
    this.parent.add((this.mesh = mesh));
  }
}
