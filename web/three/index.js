// The three.js binding.
export { Models } from "./models.js";
export { PosedModel } from "./posed_model.js";
export { readFrame, readMatrix, readPosition } from "./poses.js";
