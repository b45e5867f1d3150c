// The three.js binding.
export { ActorObject } from "./actor_object.js";
export { Models } from "./models.js";
export { PosedModel } from "./posed_model.js";
export { readFrame, readMatrix, readPosition } from "./poses.js";
