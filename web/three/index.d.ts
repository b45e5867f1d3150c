import type * as THREE from "three";
import type { Client, Layer, Moment, Schema, Stream } from "../client.js";

export interface ActorObjectEvents extends THREE.Object3DEventMap {
  /** It has a model, or another one. */
  loaded: {};
  error: { error: unknown };
}

/** It loads the actor's model, and follows the stream whenever its scene is rendered. */
export class ActorObject extends THREE.Group<ActorObjectEvents> {
  /** The actor need not exist yet. Objects of one client share their models, unless they are given others. */
  constructor(stream: Stream, actor: string, options?: { models?: Models });
  readonly stream: Stream;
  readonly actor: string;
  /** The description of what it has loaded. */
  readonly asset: Schema.Asset | null;
  /** Resolves once it first has a model. */
  readonly loaded: Promise<this>;
  /** By role, name or index. Null until it has loaded, or if there is no such bone. */
  bone(name: string | number): THREE.Object3D | null;
  /** Takes the pose of this frame. Call it to read `position` or a bone before rendering, as a camera would. */
  update(): this;
  /** Takes it out of its scene, for good. */
  dispose(): void;
}

/** Loads each asset's model once. */
export class Models {
  /** With a renderer, KTX2 textures stay compressed. */
  constructor(client: Client, renderer?: THREE.WebGLRenderer | null);
  describe(id: string): Promise<Schema.Asset>;
  /** A scene to clone. */
  load(asset: Schema.Asset): Promise<THREE.Group>;
  /** Frees the models of all other assets. */
  keepOnly(assets: ReadonlySet<string>): void;
  /** Override it to change each model once, such as its materials. */
  protected read(asset: Schema.Asset): Promise<THREE.Group>;
}

/** A copy of a model, whose nodes get their world matrices from the stream. */
export class PosedModel {
  constructor(model: THREE.Object3D, actor: string, parent: THREE.Object3D);
  /** It is hidden at first. */
  readonly root: THREE.Object3D;
  /** By the id of their node. */
  readonly nodes: Map<string, THREE.Object3D>;
  readonly meshes: THREE.Mesh[];
  /** `space` is the matrix of the server's world in the scene, if they are not the same. Gives `root`. */
  pose(moment: Moment, layer?: Layer | null, space?: THREE.Matrix4 | null): THREE.Object3D;
  dispose(): void;
}

/** Writes a node's world matrix, or gives null if there is no such node. */
export function readMatrix(moment: Moment, id: string, layer: Layer | null, out: THREE.Matrix4): THREE.Matrix4 | null;
/** The same without the scale, which colliders ignore. */
export function readFrame(moment: Moment, id: string, layer: Layer | null, out: THREE.Matrix4): THREE.Matrix4 | null;
export function readPosition(moment: Moment, id: string, out?: THREE.Vector3): THREE.Vector3 | null;
