// The server's refusals in the page's own words. The server speaks to programmers, of fields and routes.
import { readable } from "./names.js";

// Each gets the first name that the refusal quotes.
const BY_CODE = {
  ragdoll_missing: (name) => `${name} has no ragdoll. Select it, and switch on Ragdoll.`,
  controller_missing: (name) => `${name} has no controller. Select it, and switch on Controller.`,
  no_skeleton: () => "It has no skeleton, so it can only play its clips. Export it with its skin, and drop it again.",
  not_fallen: (name) => `${name} is not lying down, and only a fallen character can get up.`,
  not_a_gait: () => "No walk fits this figure, so it cannot be steered. Export it with a clip named Walk.",
  cannot_retarget: () =>
    "A clip goes only from one humanoid to another, or between skeletons with the same bone names.",
  ragdoll_bone: () => "The ragdoll moves this bone. Use the sliders, or switch off Ragdoll first.",
  bone_has_no_body: () => "This bone only rides along. Choose one further up under Bone.",
  bones_changed: () => "Some of its bones were removed or moved, so it can have no ragdoll. Drop its file again.",
  body_not_dynamic: (name) => `Nothing can push ${name}. Select it, and set Body to dynamic.`,
  pose_target_missing: (name) => `${name} is blended but has no target. Select it, and choose another Authority.`,
  out_of_bounds: () => "That is beyond the edge of the world. Choose a place nearer to its middle.",
  world_exists: (name) => `There is already a world named ${name}. Choose another name.`,
  snapshot_exists: (name) => `There is already a snapshot named ${name}. Choose another name.`,
  snapshot_not_found: () => "That snapshot has been deleted. Choose another.",
  node_not_found: (name) => `${name} is no longer in the world.`,
  actor_not_found: (name) => `${name} is not there. Choose another character.`,
  already_recording: () => "This world is being recorded already. Press Stop to end that take.",
  recording_not_found: () => "There is no take. Press Record to make one.",
  not_a_humanoid: () => "A .vrma holds only a humanoid. Choose another Format.",
};
const ABOUT_FIELDS = /`|\b[a-z]+_[a-z_]+\b|\w=|Give it a height|when you load/;

export function explain({ code, message }) {
  const name = /['"]([^'"]*)['"]/.exec(message)?.[1] ?? "It";
  return readable(BY_CODE[code]?.(name) ?? withoutFields(message));
}

/** The first sentence says what is wrong. Advice after it is left out if it takes the API to follow. */
export function withoutFields(message) {
  const [cause, ...advice] = message.split(/(?<=\.) (?=[A-Z`])/);
  const isPlain = (sentence) => !ABOUT_FIELDS.test(sentence.replace(/'[^']*'/g, ""));
  return [cause, ...advice.filter(isPlain)].join(" ");
}
