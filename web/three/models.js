// Loading an asset's meshes. Each object that stands for one of its nodes is marked with that node's index.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// An image that is not in the file was missing from the upload. It is drawn white, and never fetched.
const WHITE = "data:image/gif;base64,R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=";
const EMBEDDED_ONLY = new THREE.LoadingManager().setURLModifier((url) => (/^(blob|data):/.test(url) ? url : WHITE));

// Each is fetched only for a file that uses it.
const DECODERS = {
  async KHR_draco_mesh_compression() {
    const { DRACOLoader } = await import("three/addons/loaders/DRACOLoader.js");
    return { dracoLoader: new DRACOLoader().setWorkerLimit(2) };
  },
  EXT_meshopt_compression: meshopt,
  KHR_meshopt_compression: meshopt,
  async KHR_texture_basisu(renderer) {
    const { KTX2Loader } = await import("three/addons/loaders/KTX2Loader.js");
    // With no renderer to ask what the graphics card takes, textures are unpacked to plain pixels.
    const loader = new KTX2Loader();
    return { ktx2Loader: renderer ? loader.detectSupport(renderer) : Object.assign(loader, { workerConfig: {} }) };
  },
};

async function meshopt() {
  return { meshoptDecoder: (await import("three/addons/libs/meshopt_decoder.module.js")).MeshoptDecoder };
}

export class Models {
  #client;
  #described = new Map();
  #loaded = new Map();
  #decoders = new Map();

  constructor(client, renderer = null) {
    this.#client = client;
    this.renderer = renderer;
  }

  /** Gives a scene to clone, for an asset's description. */
  load(asset) {
    return once(this.#loaded, asset.id, () => this.read(asset));
  }

  /** An asset's nodes, clips and roles. They never change. */
  describe(id) {
    return once(this.#described, id, () => this.#client.call("GET", `/v1/assets/${id}`));
  }

  /** Frees the models of all other assets. */
  keepOnly(assets) {
    for (const [asset, loading] of this.#loaded) {
      if (assets.has(asset)) continue;
      this.#loaded.delete(asset);
      loading.then(
        (scene) => scene.traverse((object) => this.#dispose(object)),
        () => {},
      );
    }
  }

  async read(asset) {
    const bytes = await (await this.#client.call("GET", `/v1/assets/${asset.id}/model`)).arrayBuffer();
    const json = JSON.parse(
      new TextDecoder().decode(new Uint8Array(bytes, 20, new DataView(bytes).getUint32(12, true))),
    );
    const loader = new GLTFLoader(EMBEDDED_ONLY).register((parser) => ({
      name: "poseblend",
      beforeRoot: () => prepare(parser.json, asset),
    }));
    for (const name of Object.keys(DECODERS).filter((each) => json.extensionsUsed?.includes(each))) {
      if (!this.#decoders.has(name)) this.#decoders.set(name, DECODERS[name](this.renderer));
      Object.assign(loader, await this.#decoders.get(name));
    }
    const { scene } = await loader.parseAsync(bytes, "");
    scene.traverse((object) => (object.castShadow = object.receiveShadow = true));
    return scene;
  }

  #dispose({ geometry, material }) {
    geometry?.dispose();
    for (const value of Object.values(material ?? {}))
      if (value?.isTexture && value !== material.envMap) value.dispose();
    material?.dispose();
  }
}

/** Keeps a promise, unless it fails. */
function once(promises, key, start) {
  if (!promises.has(key)) promises.set(key, start()).get(key).catch(() => promises.delete(key));
  return promises.get(key);
}

/** The server does the animating, and the page has its own lights and camera. */
function prepare(json, asset) {
  const below = new Set(json.nodes.flatMap((node) => node.children ?? []));
  const roots = [...json.nodes.keys()].filter((index) => !below.has(index));
  const shown = json.scenes?.[json.scene ?? 0]?.nodes ?? roots;
  Object.assign(json, {
    scene: 0,
    scenes: [{ nodes: shown.filter((index) => !below.has(index)) }],
    animations: [],
    cameras: [],
  });
  json.nodes.forEach((node, index) => {
    node.extras = index < asset.nodes.length ? { node: index } : {}; // A model may have nodes of its own, at the end.
    delete node.camera;
    delete node.extensions?.KHR_lights_punctual;
  });
  for (const mesh of json.meshes ?? []) delete mesh.extras?.node;
}
