// Files that are dropped on the page or chosen in it: each becomes a character, or the clip of the one that it lands on.
import { Problem } from "poseblend";
import { firstMoving, takeIn } from "./clips.js";
import { byId, setText } from "./dom.js";
import { droppedFiles, modelsAmong, uploadOf } from "./files.js";
import { explain } from "./messages.js";
import { readable } from "./names.js";
import { complain, notify, remindIfPaused } from "./notices.js";
import { pick } from "./view/picking.js";

const MOST_AT_ONCE = 12;
const MOST_NAMED = 4; // Of the files that were left out.
const INVITATION = "Drop a .glb, .fbx, .vrm, .bvh or .zip on the floor to add it, or on a character to play its clip";

export function connectDrops(view, casting, clips) {
  const { session } = view;

  /** `spot` is where to stand it, `onto` the character that is to play it, and `onlyClips` refuses all else. */
  async function bring(files, where = {}) {
    const models = modelsAmong(files);
    if (models.length > MOST_AT_ONCE)
      return complain(`That is ${models.length} models. Drop at most ${MOST_AT_ONCE} at once.`);
    const unused = new Set(files.filter((file) => !models.includes(file)));
    for (const model of models) {
      const waiting = notify(`Reading ${model.name}…`, null);
      try {
        const { upload, used } = await uploadOf(model, files);
        for (const file of used) unused.delete(file);
        await use(await session.client.call("POST", "/v1/assets", upload), model.name, where);
      } catch (error) {
        if (!(error instanceof Problem || error instanceof DOMException)) throw error;
        complain(`${model.name}: ${explain(error)}`, error.code);
      } finally {
        waiting.remove();
      }
    }
    if (unused.size) tellOfUnused([...unused].map((file) => file.name));
  }

  async function use(asset, fileName, { spot = null, onto = null, onlyClips = false }) {
    const reason = onto === null ? null : await playOn(onto, asset, fileName);
    if (onto !== null && reason === null) return;
    if (onlyClips) return complain(reason);
    if (reason) notify(`${reason} It is added as a character instead.`, 10);
    await casting.add(asset, fileName.replace(/\.\w+$/, ""), spot);
  }

  /** Gives why it cannot be played, or null. */
  async function playOn(id, asset, fileName) {
    const clip = takeIn(asset) ?? (await firstMoving(session.client, asset));
    if (!clip) return `${fileName} has no clip for ${id} to play.`;
    try {
      await clips.borrow(id, asset, clip, fileName);
    } catch (error) {
      if (error.code !== "cannot_retarget") throw error;
      return `${id} cannot play ${fileName}. ${explain(error)}`;
    }
    session.select(id);
    view.follow(id, false);
    notify(`${id} plays ${fileName}.${asset.clips.length > 1 ? " Its other clips are in the Clip menu." : ""}`);
    remindIfPaused(session);
    return null;
  }

  function under(event) {
    if (event.target !== view.canvas) return {};
    const { id, point, isFloor } = pick(view, view.raycasterAt(event), event.type === "drop");
    if (session.parts.get(id)?.actor) return { onto: id, spot: view.standingPlace(id) };
    const isNear = point.distanceTo(view.orbit.focus) < 2 * view.orbit.distance;
    return { spot: isFloor && isNear ? point : null };
  }

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const invite = (text) => setText(byId("drop").firstElementChild, text);
  let depth = 0;
  const count = (change) => (event) => {
    if (hasFiles(event)) byId("drop").hidden = (depth = Math.max(depth + change, 0)) === 0;
  };
  invite(INVITATION);
  addEventListener("dragenter", count(1));
  addEventListener("dragleave", count(-1));
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const { onto } = under(event);
    invite(onto ? `Drop to play its clip on ${readable(onto)}` : INVITATION);
  });
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    count(-Infinity)(event);
    const where = under(event);
    bring(await droppedFiles(event.dataTransfer), where);
  });

  const onChoice = (id, where) => {
    byId(id).onchange = ({ target }) => {
      bring([...target.files], where());
      target.value = "";
    };
  };
  onChoice("file", () => ({}));
  onChoice("clip-file", () => (session.selected?.actor ? { onto: session.selected.id, onlyClips: true } : {}));
  byId("open-file").onclick = () => byId("file").click();
}

function tellOfUnused(names) {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const listed = names.slice(0, MOST_NAMED).join(", ");
  notify(
    `Not used: ${listed}${more}. A model is a .glb, .gltf, .fbx, .vrm, .bvh or .zip, and takes only the files that it names.`,
    10,
  );
}
