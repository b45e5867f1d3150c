// The clips that a character can play: its own, the mannequin's, and those of files that were dropped on one.
import { readable } from "./names.js";

const CROSSFADE = 0.3; // Seconds.
const T_POSE = 0.05; // Seconds. Motion capture often opens with one frame of it, which would flash by in every loop.

export const isHumanoid = (asset) => "left_upper_leg" in asset.roles;
export const movingClips = (asset) => asset.clips.filter((clip) => clip.duration > 0);

/** The clip that a recording or a bake has added to a file, if there is one. */
export const takeIn = ({ clips }) => (/^baked/.test(clips.at(-1)?.name ?? "") ? clips.at(-1) : null);

/** The fields that play a clip of an asset. */
export function playing(asset, clip) {
  const start = asset.format === "bvh" && clip.duration > 1 ? T_POSE : 0;
  return { clip: clip.index, start, ...(clip === takeIn(asset) && { root_motion: "none" }) };
}

/** What a newcomer starts with: its take, or else something calm that loops, where the names tell. */
export function firstClip(asset) {
  const moving = movingClips(asset);
  if (!moving.length && isHumanoid(asset)) return { clip: "idle", clip_from: "mannequin" };
  const named = (pattern) =>
    moving.filter((clip) => pattern.test(clip.name ?? "")).sort((a, b) => a.name.length - b.name.length)[0];
  const clip = takeIn(asset) ?? named(/idle/i) ?? named(/walk/i) ?? moving[0] ?? asset.clips[0];
  return clip ? playing(asset, clip) : {};
}

export class Clips {
  #session;
  #steering;
  #files = new Map(); // The name of each file whose clips were borrowed, by its asset.

  constructor(session, steering) {
    this.#session = session;
    this.#steering = steering;
  }

  /** Plays a clip of `source`, by its index, or with null the rest pose. */
  async play(id, source, index) {
    const session = this.#session;
    const actor = await session.call("GET", `/actors/${id}`);
    const { loop, speed, root_motion } = actor.playback;
    const chosen = index === null ? { clip: null } : playing(source, source.clips[index]);
    const from = source.id === actor.asset ? {} : { clip_from: source.id };
    const fade = session.running ? CROSSFADE : 0;
    const [played] = await session.apply({ op: "play", actor: id, loop, speed, root_motion, fade, ...from, ...chosen });
    // A steered character shows its clip only while it stands.
    if (actor.has_controller) await this.#steering.order(id, {});
    return played;
  }

  /** Plays a file's take or first clip, and offers its others in the menu from then on. */
  async borrow(id, source, fileName) {
    const clip = takeIn(source) ?? movingClips(source)[0];
    const before = this.#files.get(source.id);
    this.#files.set(source.id, fileName);
    await this.play(id, source, clip.index).catch((problem) => {
      if (before === undefined) this.#files.delete(source.id);
      throw problem;
    });
  }

  /** `{ label, asset }` for each source of clips for an actor's asset. `borrowed` is the one that it plays from. */
  async sourcesFor(asset, borrowed) {
    const others = new Set([...this.#files.keys(), ...(isHumanoid(asset) ? ["mannequin"] : []), borrowed]);
    const ids = [...others].filter((id) => id && id !== asset.id);
    const label = (id) => this.#files.get(id) ?? (id === "mannequin" ? "The mannequin's" : this.#ownerOf(id));
    const found = await Promise.all(
      ids.map(async (id) => ({ label: label(id), asset: await this.#session.asset(id) })),
    );
    return [{ label: "Its own", asset }, ...found];
  }

  #ownerOf(asset) {
    const owner = this.#session.actors.find((part) => part.actor.asset === asset);
    return owner ? `${readable(owner.id)}'s` : "Another file's";
  }
}
