// The clips that a character can play: its own, the mannequin's, and those of files that were dropped on one.
import { readable, unusedId } from "./names.js";

const CROSSFADE = 0.3; // Seconds.
const ABOUT_TURN = 1; // Radians. A clip that faces so far from the last is cut to, and turned.
const MOST_TRIED = 4; // Clips, in search of one that moves.
const SAMPLED_AT = [0.13, 0.41, 0.77]; // Shares of a clip.
const T_POSE = 0.05; // Seconds. Motion capture often opens with one frame of it, which would flash by in every loop.

export const isHumanoid = (asset) => "left_upper_leg" in asset.roles;

/** The clip that a recording or a bake has added to a file, if there is one. */
export const takeIn = ({ clips }) => (/^baked/.test(clips.at(-1)?.name ?? "") ? clips.at(-1) : null);

/** The fields that play a clip of an asset. */
export function playing(asset, clip) {
  const start = asset.format === "bvh" && clip.duration > 1 ? T_POSE : 0;
  return { clip: clip.index, start, ...(clip === takeIn(asset) && { root_motion: "none" }) };
}

/** The first of some clips that is no still pose, which exporters often put first. Undefined if there is none. */
export async function firstMoving(client, asset, clips = asset.clips) {
  for (const clip of clips.filter(({ duration }) => duration > 0).slice(0, MOST_TRIED)) {
    const poseAt = (share) =>
      client.call("GET", `/v1/assets/${asset.id}/pose?clip=${clip.index}&time=${share * clip.duration}`);
    const rounded = (_, value) => (typeof value === "number" ? Math.round(1000 * value) : value);
    const poses = await Promise.all(SAMPLED_AT.map(poseAt));
    if (new Set(poses.map((pose) => JSON.stringify(pose, rounded))).size > 1) return clip;
  }
}

/** What a newcomer starts with: its take, else something calm that loops where the names tell, else an idle on loan. */
export async function firstClip(client, asset) {
  const named = (pattern) =>
    asset.clips.filter(({ name }) => pattern.test(name ?? "")).sort((a, b) => a.name.length - b.name.length);
  const likely = new Set([...named(/idle/i), ...named(/walk/i), ...asset.clips]);
  const clip = takeIn(asset) ?? (await firstMoving(client, asset, [...likely]));
  if (!clip && isHumanoid(asset)) return { clip: "idle", clip_from: "mannequin" };
  return asset.clips.length ? playing(asset, clip ?? asset.clips[0]) : {};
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
    const turn = await this.#turnBetween(actor, { ...from, ...chosen });
    const turnsBack = Math.abs(turn) > ABOUT_TURN && actor.state === "animated";
    const fade = session.running && !turnsBack ? CROSSFADE : 0;
    const place = { position: actor.position, heading: actor.heading };
    const [played] = await session.apply(
      { op: "play", actor: id, loop, speed, root_motion, fade, ...from, ...chosen },
      ...(turnsBack ? [{ op: "teleport", actor: id, ...place }] : []),
    );
    // A steered character shows its clip only while it stands.
    if (actor.has_controller) await this.#steering.order(id, {});
    return played;
  }

  /** Captures face any way. Two stand-ins show how far a clip faces from the present one, and no step sees them. */
  async #turnBetween({ asset, playback }, next) {
    const { clip, clip_from, start } = playback;
    const id = unusedId("stand-in", this.#session.parts);
    const trial = (play) => [
      { op: "create_actor", id, asset, ...play },
      { op: "delete_actor", actor: id },
    ];
    const [before, , after] = await this.#session.apply(...trial({ clip, clip_from, start }), ...trial(next));
    const turn = after.heading - before.heading;
    return Math.atan2(Math.sin(turn), Math.cos(turn));
  }

  /** Plays one of a file's clips, and offers the others in the menu from then on. */
  async borrow(id, source, clip, fileName) {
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
