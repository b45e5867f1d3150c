// The inspector's rows for a node.
import { setText } from "../dom.js";
import { readable } from "../names.js";
import { buttons, menu, note, slider, vector } from "./fields.js";

const AUTHORITIES = ["manual", "animation", "kinematic", "physics", "blended", "constraint", "network"];
const BODY_TYPES = ["static", "dynamic", "kinematic-position", "kinematic-velocity"];

export const authorityMenu = (onChange) => menu("Authority", AUTHORITIES, onChange);

export function nodeForm({ session, id, apply, fade, common }) {
  let node = null;
  const authority = authorityMenu((value) => {
    // A blended body must have a target, and a new one starts where the node is, so that nothing jumps.
    const anew = [
      { op: "update_node", node: id, authority: "manual", pose_target: null },
      { op: "set_pose_target", node: id },
    ];
    const target = value === "blended" ? anew : [];
    return apply(...target, { op: "set_authority", node: id, authority: value });
  });
  const type = menu("Body", BODY_TYPES, (value) => apply({ op: "update_node", node: id, body: { type: value } }));
  const weight = slider("Physics weight", "How much of the simulation shows", (value) =>
    apply({ op: "blend", node: id, physics_weight: value, fade: fade() }),
  );
  const position = vector("Position", (value) => apply({ op: "teleport", node: id, position: value }));
  const target = vector("Target", (value) =>
    apply({ op: "set_pose_target", node: id, position: value, duration: fade() }),
  );
  const [facts, advice] = [note(), note()];
  return {
    elements: [
      facts,
      buttons(...common),
      ...[authority, type, weight].map((each) => each.element),
      advice,
      position.element,
      target.element,
    ],
    read: () => session.call("GET", `/nodes/${id}`),
    show(read) {
      node = read;
      const { body } = node;
      authority.show(node.authority);
      position.show(node.world.position);
      type.element.hidden = weight.element.hidden = !body;
      target.element.hidden = !node.pose_target || node.authority !== "blended";
      if (node.pose_target) target.show(node.pose_target.position);
      if (body) {
        const total = body.physics_weight + body.animation_weight;
        type.show(body.type);
        weight.show(total ? body.physics_weight / total : 1, session.running);
      }
      setText(
        advice,
        body && node.authority !== "blended" ? "Physics weight counts only while Authority is blended." : "",
      );
      setText(facts, factsAbout(node));
    },
  };
}

function factsAbout({ body, parent, motion, constraint }) {
  const shapes = body && [...new Set(body.colliders.map((each) => each.shape.type.replace("_", " ")))].join(", ");
  return [
    body ? shapes || "no colliders" : "no body",
    body?.type === "dynamic" && `${Number(body.mass.toPrecision(3))} kg`,
    body?.sensor && "sensor",
    body?.drive && `${body.drive.frequency} Hz drive`,
    body?.sleeping && "asleep",
    motion && `${motion.type} motion`,
    constraint && `${constraint.type} constraint`,
    parent && `under ${readable(parent)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
