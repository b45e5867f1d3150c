// Meshopt packs a file's clips too, and the server does not unpack those. The browser has a decoder, so it does.

const NAMES = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const [GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK] = [0x46546c67, 0x4e4f534a, 0x004e4942];

/** A .glb without meshopt. Any other file, and a damaged one, is left for the server to judge. */
export async function withoutMeshopt(file) {
  try {
    const [magic, , , length] = new Uint32Array(await file.slice(0, 16).arrayBuffer());
    const json = magic === GLB_MAGIC ? JSON.parse(await file.slice(20, 20 + length).text()) : {};
    if (!json.extensionsUsed?.some((name) => NAMES.includes(name))) return file;
    return await unpacked(json, new Uint8Array(await file.slice(28 + length).arrayBuffer()));
  } catch {
    return file;
  }
}

async function unpacked(json, binary) {
  const { MeshoptDecoder } = await import("three/addons/libs/meshopt_decoder.module.js");
  await MeshoptDecoder.ready;
  const pieces = [];
  let size = 0;
  for (const view of json.bufferViews) {
    const packed = NAMES.map((name) => view.extensions?.[name]).find(Boolean);
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    if (buffer !== 0 || json.buffers[0].uri) throw new Error("Its bytes are in another file.");
    const source = binary.subarray(byteOffset, byteOffset + byteLength);
    const piece = new Uint8Array(4 * Math.ceil(view.byteLength / 4));
    if (packed)
      MeshoptDecoder.decodeGltfBuffer(piece, packed.count, packed.byteStride, source, packed.mode, packed.filter);
    else piece.set(source);
    for (const name of NAMES) delete view.extensions?.[name];
    Object.assign(view, { buffer: 0, byteOffset: size });
    pieces.push(piece);
    size += piece.length;
  }
  json.buffers = [{ byteLength: size }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) {
    const others = json[list]?.filter((name) => !NAMES.includes(name));
    json[list] = others?.length ? others : undefined;
  }
  const text = new Blob([JSON.stringify(json)]);
  const length = 4 * Math.ceil(text.size / 4);
  const header = Uint32Array.of(GLB_MAGIC, 2, 28 + length + size, length, JSON_CHUNK);
  return new Blob([header, text, " ".repeat(length - text.size), Uint32Array.of(size, BINARY_CHUNK), ...pieces]);
}
