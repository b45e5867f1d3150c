// From the files that the user gives to uploads: one for each model, with whatever it names beside it.
import { Problem } from "poseblend";

const MODEL = /\.(glb|vrma?|gltf|fbx|bvh|zip)$/i;
const PICTURE = /\.(png|jpe?g|tga|bmp|tiff?|dds|psd|gif|webp)$/i;

/** Everything that was dropped, with folders opened. Call it during the event. */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
  return (await Promise.all(entries.map(filesIn))).flat();
}

async function filesIn(entry) {
  if (entry.isFile)
    return [Object.assign(await new Promise((...settle) => entry.file(...settle)), { path: entry.fullPath })];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length;) found.push(...some);
  return (await Promise.all(found.filter((each) => !each.name.startsWith(".")).map(filesIn))).flat();
}

/** If none has a known suffix, the first is tried anyway: the server goes by content, and says what it takes. */
export function modelsAmong(files) {
  const models = files.filter((file) => MODEL.test(file.name));
  return models.length ? models : files.slice(0, 1);
}

/** The `upload` is the model's own bytes, or for a .gltf or an .fbx a zip of it and the `used` ones of `files`. */
export async function uploadOf(model, files) {
  if (/\.fbx$/i.test(model.name)) return packed(model, "model.fbx", await texturesOf(model, files));
  if (!/\.gltf$/i.test(model.name)) return { upload: model, used: [] };
  const gltf = await model
    .text()
    .then(JSON.parse)
    .catch(() => null);
  const pathsIn = (list) =>
    (Array.isArray(list) ? list : [])
      .map((each) => each?.uri)
      .filter(isSideFile)
      .map(decoded);
  const entries = {};
  // The model lies as deep in the archive as its paths go up, as to ../textures.
  const levelsUp = (path) => path.split("/").filter((part) => part === "..").length;
  const folder = "_/".repeat(Math.max(0, ...[...pathsIn(gltf?.buffers), ...pathsIn(gltf?.images)].map(levelsUp)));
  for (const path of [...pathsIn(gltf?.buffers), ...pathsIn(gltf?.images)]) {
    const file = findFile(path, files);
    if (file) entries[folder + path.replace(/^\.\//, "")] = file;
    else if (pathsIn(gltf.buffers).includes(path)) {
      throw new Problem({
        code: "side_file_missing",
        detail: `It needs ${path}. Drop the two together, or their folder.`,
      });
    }
  }
  return packed(model, `${folder}model.gltf`, entries);
}

/** The pictures whose names it holds, by their paths. The server works out which is which. */
async function texturesOf(model, files) {
  const pictures = files.filter((file) => PICTURE.test(file.name));
  const text = pictures.length ? (await model.text()).toLowerCase() : "";
  const entries = {};
  for (const file of pictures.filter(({ name }) => text.includes(name.normalize().toLowerCase().replace(PICTURE, "."))))
    entries[file.path?.slice(1) ?? file.name] = file;
  return entries;
}

/** `sideFiles` go by their paths in the archive. */
async function packed(model, name, sideFiles) {
  const used = Object.values(sideFiles);
  if (!used.length) return { upload: model, used };
  const { zipSync } = await import("three/addons/libs/fflate.module.js");
  const entries = {};
  for (const [path, file] of Object.entries({ ...sideFiles, [name]: model }))
    entries[path] = new Uint8Array(await file.arrayBuffer());
  const archive = zipSync(entries, { level: 0, mtime: "2000-01-01T00:00:00" }); // The same files, the same asset.
  return { upload: new Blob([archive]), used };
}

const isSideFile = (uri) => typeof uri === "string" && !/^[a-z][a-z0-9+.-]*:/i.test(uri);

function decoded(uri) {
  try {
    return decodeURIComponent(uri).replaceAll("\\", "/");
  } catch {
    return uri;
  }
}

/** By its path if a folder was dropped, and else by its name alone. */
function findFile(path, files) {
  const wanted = path.toLowerCase().replace(/^(\.\.?\/)+/, "");
  return (
    files.find((file) => file.path?.toLowerCase().endsWith(`/${wanted}`)) ??
    files.find((file) => file.name.toLowerCase() === wanted.split("/").at(-1))
  );
}
