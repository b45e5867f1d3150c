// The inspector's rows for an actor and its bones.
import { isHumanoid } from "../clips.js";
import { byId, element, setText } from "../dom.js";
import { withoutFields } from "../messages.js";
import { remindIfPaused } from "../notices.js";
import { boneLabel } from "../session.js";
import { button, buttons, menu, note, rule, slider, toggle, toggles } from "./fields.js";
import { authorityMenu } from "./node_form.js";

const CONTROLS = {
  physics_weight: ["Physics weight", "How much of the simulation shows"],
  strength: ["Joint strength", "How hard the joints follow the clip"],
  pin: ["Pin", "How hard the hips are held to the clip's place"],
};
const REFLEXES = {
  step: ["Step", "It steps to keep its balance"],
  protect: ["Protect", "It breaks a fall with its arms"],
  clutch: ["Clutch", "A hand goes to where it was hit"],
};

export function actorForm({ session, id, apply, change, fade, common, clips, steering }, asset) {
  let [actor, node, ragdoll, sources] = [null, null, null, []];
  const { call } = session;
  const bone = () => session.selection?.bone ?? null;
  const act = (op, fields) => apply({ op, actor: id, ...fields });
  const actVisibly = async (op, fields) => (await act(op, fields)) && remindIfPaused(session);

  const fall = Object.assign(
    button("Fall", "Go limp (F)", () => actVisibly("fall")),
    { id: "fall" },
  );
  const getUp = Object.assign(
    button("Get up", "Stand up again (G)", () => actVisibly("get_up")),
    { id: "get-up" },
  );
  const jump = button("Jump", "Jump (J)", () => steering.jump(id));

  const clip = menu("Clip", [], async (value) => {
    const [source, index] = value ? value.split("/") : [asset.id];
    const play = async () => clips.play(id, await session.asset(source), value ? Number(index) : null);
    if (await change(play)) remindIfPaused(session);
  });
  clip.element.append(
    button("File…", "Play a clip from another file, or drop that on the character", () => byId("clip-file").click()),
  );
  const rootMotion = menu("Root motion", ["none", "translation", "full"], (value) =>
    act("play", { root_motion: value }),
  );
  const loop = toggle("Loop", "Play the clip over and over", (value) => act("play", { loop: value }));
  rootMotion.element.append(loop.element);
  const hasRagdoll = toggle("Ragdoll", "It can be hit, dragged and felled", (value) =>
    value ? act("set_ragdoll", ragdoll ?? { auto_get_up: true }) : act("delete_ragdoll"),
  );
  const autoGetUp = toggle("Gets up", "It gets up by itself after a fall", (value) =>
    act("update_ragdoll", { auto_get_up: value }),
  );
  const hasController = toggle("Controller", "It can be steered, and walls stop it", (value) => {
    steering.forgetGoal(id);
    return act(value ? "set_controller" : "delete_controller");
  });
  const reflexes = Object.entries(REFLEXES).map(([name, [label, title]]) => ({
    name,
    ...toggle(label, title, (value) => act("update_ragdoll", { reflexes: { [name]: value } })),
  }));
  const reflexRow = toggles("Reflexes", { element: element("span", {}, "Reflexes") }, ...reflexes);
  reflexRow.hidden = !isHumanoid(asset);

  const bones = menu("Bone", [["", "whole character"], ...boneOptions(asset)], (value) =>
    session.select(id, value === "" ? null : Number(value)),
  );
  const authority = authorityMenu((value) =>
    apply({ op: "set_authority", node: bone() === null ? id : `${id}.${bone()}`, authority: value }),
  );
  const sliders = Object.entries(CONTROLS).map(([name, [label, title]]) => {
    const send = (value) => act("blend", { bone: name === "pin" ? null : bone(), [name]: value, fade: fade() });
    return { name, ...slider(label, title, send) };
  });
  const [facts, advice] = [note(), note()];
  let ragdollOf = null; // The part that `ragdoll` was read for.

  return {
    elements: [
      facts,
      buttons(fall, getUp, jump, ...common),
      ...[clip, rootMotion].map((each) => each.element),
      toggles("Parts", hasRagdoll, autoGetUp, hasController),
      reflexRow,
      rule(),
      ...[bones, authority, ...sliders].map((each) => each.element),
      advice,
    ],
    async read() {
      const [part, chosen] = [session.parts.get(id), bone()];
      const now = await call("GET", `/actors/${id}`);
      const present = now.bones.find((each) => each.index === chosen);
      const read = { actor: now, node: await call("GET", `/nodes/${present?.node ?? id}`) };
      if (now.has_ragdoll && part !== ragdollOf)
        [ragdoll, ragdollOf] = [await call("GET", `/actors/${id}/ragdoll`), part];
      return { ...read, sources: await clips.sourcesFor(asset, now.playback.clip_from) };
    },
    show(read) {
      ({ actor, node } = read);
      const reached = bodiesAt(actor, bone());
      fall.disabled = !actor.has_ragdoll || actor.state === "fallen";
      getUp.disabled = actor.state !== "fallen";
      jump.disabled = !("hips" in asset.roles) || ["fallen", "getting_up"].includes(actor.state);
      if (idsOf(read.sources) !== idsOf(sources)) clip.select.replaceChildren(...clipOptions((sources = read.sources)));
      setText(clip.element.firstChild, actor.has_controller ? "Standing clip" : "Clip");
      clip.show(clipValue(actor, sources));
      rootMotion.show(actor.playback.root_motion);
      loop.show(actor.playback.loop);
      hasRagdoll.show(actor.has_ragdoll);
      autoGetUp.show(actor.has_ragdoll ? ragdoll.auto_get_up : null);
      hasController.show(actor.has_controller);
      for (const { name, show } of reflexes) show(actor.has_ragdoll ? ragdoll.reflexes[name] : null);
      bones.show(bone() ?? "");
      authority.show(node.authority);
      for (const { name, show } of sliders) {
        const source = name === "pin" ? bodiesAt(actor, null)[0] : reached[0];
        show(source?.[name] ?? null, session.running);
      }
      const mass = actor.mass && `${Number(actor.mass.toPrecision(3))} kg`;
      setText(
        facts,
        [`${actor.height.toFixed(2)} m`, mass, `${actor.bones.length} nodes`, ...actor.warnings.map(withoutFields)]
          .filter(Boolean)
          .join(" · "),
      );
      setText(advice, adviceFor(actor, reached));
    },
  };
}

const idsOf = (sources) => sources.map(({ asset }) => asset.id).join();

/** Their values are an asset's id and a clip's index. */
function clipOptions(sources) {
  const groups = sources.map(({ label, asset }) => {
    const text = ({ index, name, duration }) => `${name || `clip ${index}`} (${duration.toFixed(1)} s)`;
    return element(
      "optgroup",
      { label },
      ...asset.clips.map((each) => new Option(text(each), `${asset.id}/${each.index}`)),
    );
  });
  return [new Option("rest pose", ""), ...groups.filter((group) => group.children.length)];
}

function clipValue({ asset, playback }, sources) {
  const source = sources.find((each) => each.asset.id === (playback.clip_from ?? asset)).asset;
  const clip = source.clips.find(({ index, name }) => playback.clip !== null && [index, name].includes(playback.clip));
  return clip ? `${source.id}/${clip.index}` : "";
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
  if (!actor.has_ragdoll) return "Switch on Ragdoll to hit, drag or blend it.";
  if (!reached.length) return "No body is at or below this bone, so it rides along.";
  if (reached.every((each) => each.physics_weight === 0)) return "Raise Physics weight to see what the other two do.";
  return "The sliders act on this bone and all below it.";
}
