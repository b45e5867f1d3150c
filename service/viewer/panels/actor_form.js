// The inspector's rows for an actor and its bones.
import { element, setText } from "../dom.js";
import { boneLabel } from "../session.js";
import { remindIfPaused } from "../tools.js";
import { button, buttons, menu, note, rule, slider, toggle } from "./fields.js";
import { authorityMenu } from "./node_form.js";

const CROSSFADE = 0.3;
const BORROWED = "borrowed";
const CONTROLS = {
  physics_weight: "How much of the simulation shows",
  strength: "How hard the joints follow the clip",
  pin: "How hard the hips are held to the clip's place",
};

export function actorForm({ session, id, apply, fade, common }, asset) {
  let [actor, node, ragdoll] = [null, null, null];
  let borrowed = { clip: "idle", clip_from: "mannequin" }; // The last one that it played.
  const bone = () => session.selection?.bone ?? null;
  const act = (op, fields) => apply({ op, actor: id, ...fields });
  const actVisibly = async (op, fields) => (await act(op, fields)) && remindIfPaused(session);

  const fall = button("Fall", "Go limp (F)", () => actVisibly("fall"));
  const getUp = button("Get up", "Stand up again (G)", () => actVisibly("get_up"));
  Object.assign(fall, { id: "fall" });
  Object.assign(getUp, { id: "get-up" });

  const clips = asset.clips.map(({ index, name, duration }) => [
    index,
    `${name || `clip ${index}`} (${duration.toFixed(1)} s)`,
  ]);
  const borrowable = "left_upper_leg" in asset.roles ? [[BORROWED, "borrowed"]] : [];
  const clip = menu("Clip", [["", "rest pose"], ...clips, ...borrowable], (value) => {
    const { loop, speed, root_motion } = actor.playback;
    if (value === BORROWED) return actVisibly("play", { ...borrowed, fade: session.running ? CROSSFADE : 0 });
    return actVisibly("play", {
      clip: value === "" ? null : Number(value),
      fade: session.running ? CROSSFADE : 0,
      loop,
      speed,
      root_motion,
    });
  });
  const rootMotion = menu("Root motion", ["none", "translation", "full"], (value) =>
    act("play", { root_motion: value }),
  );
  const loop = toggle("Loop", (value) => act("play", { loop: value }));
  const hasRagdoll = toggle("Ragdoll", (value) => (value ? act("set_ragdoll", ragdoll ?? {}) : act("delete_ragdoll")));
  const autoGetUp = toggle("Gets up alone", (value) => act("update_ragdoll", { auto_get_up: value }));

  const bones = menu("Bone", [["", "whole character"], ...boneOptions(asset)], (value) =>
    session.select(id, value === "" ? null : Number(value)),
  );
  const authority = authorityMenu((value) =>
    apply({ op: "set_authority", node: bone() === null ? id : `${id}.${bone()}`, authority: value }),
  );
  const sliders = Object.entries(CONTROLS).map(([name, title]) => {
    const send = (value) => act("blend", { bone: name === "pin" ? null : bone(), [name]: value, fade: fade() });
    return { name, ...slider(name, title, send) };
  });
  const [facts, advice] = [note(), note()];
  const toggles = element("div", { className: "toggles" }, loop.element, hasRagdoll.element, autoGetUp.element);
  let ragdollOf = null; // The part that `ragdoll` was read for.

  return {
    elements: [
      facts,
      buttons(fall, getUp, ...common),
      ...[clip, rootMotion].map((each) => each.element),
      toggles,
      rule(),
      ...[bones, authority, ...sliders].map((each) => each.element),
      advice,
    ],
    async read() {
      const [part, chosen] = [session.parts.get(id), bone()];
      const now = await session.call("GET", `/actors/${id}`);
      const present = now.bones.find((each) => each.index === chosen);
      const read = { actor: now, node: await session.call("GET", `/nodes/${present?.node ?? id}`) };
      if (now.has_ragdoll && part !== ragdollOf)
        [ragdoll, ragdollOf] = [await session.call("GET", `/actors/${id}/ragdoll`), part];
      return read;
    },
    show(read) {
      ({ actor, node } = read);
      const reached = bodiesAt(actor, bone());
      fall.disabled = !actor.has_ragdoll || actor.state === "fallen";
      getUp.disabled = actor.state !== "fallen";
      if (actor.playback.clip_from) borrowed = actor.playback;
      clip.show(actor.playback.clip_from ? BORROWED : (actor.playback.clip ?? ""));
      rootMotion.show(actor.playback.root_motion);
      loop.show(actor.playback.loop);
      hasRagdoll.show(actor.has_ragdoll);
      autoGetUp.show(actor.has_ragdoll ? ragdoll.auto_get_up : null);
      bones.show(bone() ?? "");
      authority.show(node.authority);
      for (const { name, show } of sliders) {
        const source = name === "pin" ? bodiesAt(actor, null)[0] : reached[0];
        show(source?.[name] ?? null, session.running);
      }
      const mass = actor.mass && `${Number(actor.mass.toPrecision(3))} kg`;
      setText(
        facts,
        [`${actor.height.toFixed(2)} m`, mass, `${actor.bones.length} nodes`, ...actor.warnings]
          .filter(Boolean)
          .join(" · "),
      );
      setText(advice, adviceFor(actor, reached));
    },
  };
}

/** In the order of the hierarchy, with those that have a role first, since they are the ones mostly wanted. */
function boneOptions(asset) {
  const withRole = Object.values(asset.roles);
  const children = Map.groupBy(asset.nodes, (node) => node.parent);
  const below = (parent) => (children.get(parent) ?? []).flatMap((node) => [node.index, ...below(node.index)]);
  const ordered = below(null).sort((a, b) => withRole.includes(b) - withRole.includes(a));
  return ordered.map((index) => {
    const [label, { name }] = [boneLabel(asset, index), asset.nodes[index]];
    return [index, name && name.replaceAll("_", " ") !== label && name !== label ? `${label} (${name})` : label];
  });
}

/** The bones with a body at and below one, or in the whole actor, from the top down. */
function bodiesAt(actor, top) {
  const parents = new Map(actor.bones.map((each) => [each.index, each.parent]));
  const lineage = (index) => (index === null || index === undefined ? [null] : [index, ...lineage(parents.get(index))]);
  const depth = (each) => (each.role === "hips" ? 0 : lineage(each.index).length);
  return actor.bones
    .filter((each) => each.has_body && lineage(each.index).includes(top))
    .sort((a, b) => depth(a) - depth(b));
}

function adviceFor(actor, reached) {
  if (!actor.has_ragdoll) return "Only a character with a ragdoll can be hit or blended.";
  if (!reached.length) return "No body is at or below this bone, so it rides along.";
  if (reached.every((each) => each.physics_weight === 0))
    return "Raise physics_weight to see what strength and pin do.";
  return "The sliders act on this bone and all below it.";
}
