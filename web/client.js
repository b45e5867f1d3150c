// A poseblend client for browsers. This file imports nothing, so it also works when it is copied alone:
//
//   const stream = new Client("http://127.0.0.1:8000").stream("demo");
//   function draw(now) {
//     const pose = stream.sample(now)?.pose("walker.0"); // x y z, then x y z w, then the scale
//     requestAnimationFrame(draw);
//   }
//   await stream.send({ op: "hit", actor: "walker", bone: "chest", impulse: [0, 0, -60] });

/** A refusal from the server, or the lack of a server. `message` says what would have worked. */
export class Problem extends Error {
  constructor({ code, detail, status = 0 }) {
    super(detail);
    Object.assign(this, { code, status });
  }
}

const MOST_FRAMES = 30;
const COMPACT = 0x50424331; // "PBC1"
const ONE_AS_BITS = 0x3f800000; // As a float32.

/** A browser does not tell a server that is down from one that refuses the page's origin. */
function unreachable(address) {
  const origin = globalThis.location?.origin;
  const isForeign = origin && new URL(address, globalThis.location.href).origin !== origin;
  const advice = isForeign ? `, with ${origin} in POSEBLEND_ALLOWED_ORIGINS` : "";
  return new Problem({ code: "unreachable", detail: `The server does not answer. Is it running${advice}?` });
}

/** A header holds only bytes, so a token in another script goes in it as UTF-8. */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

export class Client {
  constructor(address, token = null) {
    this.address = address.replace(/\/$/, "");
    this.token = token;
  }

  /** Gives the answer's JSON, or a Blob if it is a file. A Blob as `body` is sent as it is. */
  async call(method, path, body) {
    const response = await fetch(this.address + path, {
      method,
      headers: this.token ? { Authorization: `Bearer ${asBytes(this.token)}` } : {},
      body: body instanceof Blob ? body : JSON.stringify(body),
    }).catch(() => Promise.reject(unreachable(this.address)));
    if (response.status === 204) return null;
    const type = response.headers.get("Content-Type") ?? "";
    if (response.ok) return type.startsWith("application/json") ? response.json() : response.blob();
    const bare = { code: "failed", status: response.status, detail: `The server answered ${response.status}.` };
    throw new Problem(type.includes("problem+json") ? await response.json() : bare);
  }

  /** Every item of a list, however many pages it has. */
  async list(path) {
    const items = [];
    for (let query = ""; query !== null;) {
      const page = await this.call("GET", path + query);
      items.push(...page.items);
      query = page.next === null ? null : `?cursor=${encodeURIComponent(page.next)}`;
    }
    return items;
  }

  stream(world, options) {
    return new Stream(this, world, options);
  }
}

/**
 * A world's stream, which connects again by itself. Each message of the server is an event of its `type`, with the
 * message as `detail`. There are also `open`, `lost` (it will try again) and `refused` (it will not).
 */
export class Stream extends EventTarget {
  status = null; // The last `world` message.
  actors = new Map(); // The id of each actor's asset.
  closed = false;
  #path;
  #options;
  #socket = null;
  #refusal = null;
  #failures = 0;
  #connecting; // The first attempt.
  #nodes = new Nodes([]);
  #frames = [];
  #playhead = 0; // In the world's time.
  #sampledAt = 0;
  #silence = null; // The seconds for which no frame has come, or null if one has since the last sample.
  #waiting = new Map();
  #lastRef = 0;

  constructor(client, world, options = {}) {
    super();
    this.client = client;
    this.#path = `/v1/worlds/${encodeURIComponent(world)}`;
    this.#options = { rate: 60, window: 8, ...options, format: options.format === "packed" ? "packed" : "compact" };
    this.#connecting = this.#connect().finally(() => (this.#connecting = null));
  }

  /** Sends a command, a list of them, a step request or a query, and gives the answer. */
  async send(message) {
    if (this.#connecting) await this.#connecting;
    if (this.#socket?.readyState !== WebSocket.OPEN) throw this.#refusal ?? unreachable(this.client.address);
    const ref = ++this.#lastRef;
    this.#socket.send(JSON.stringify({ ...(Array.isArray(message) ? { commands: message } : message), ref }));
    return new Promise((resolve, reject) => this.#waiting.set(ref, { resolve, reject }));
  }

  /** Changes options, now and for later connections. */
  subscribe(options) {
    Object.assign(this.#options, options);
    if (this.#socket?.readyState === WebSocket.OPEN)
      this.#socket.send(JSON.stringify({ type: "subscribe", ...options }));
  }

  close() {
    this.closed = true;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.close();
  }

  /** The last poses to arrive, or null before the first. */
  get newest() {
    const frame = this.#frames.at(-1);
    return frame ? new Moment(frame, frame, frame.time) : null;
  }

  /** The poses to draw at `now`, in milliseconds: slightly in the past, so that there is a frame on either side. */
  sample(now = performance.now()) {
    // Two callers in one frame may have clocks that differ a little, so time can go back by as much.
    const elapsed = now > this.#sampledAt - 100 ? (now - this.#sampledAt) / 1000 : 0;
    const frames = this.#frames;
    this.#sampledAt = now;
    this.#silence = this.#silence === null ? 0 : this.#silence + elapsed;
    if (!frames.length) return null;
    const latest = frames.at(-1).time;
    if (this.status.running) {
      const speed = this.status.time_scale;
      const period = Math.max(this.status.dt, speed / this.#options.rate);
      const delay = 1.5 * period + 0.02 * speed;
      // No frame comes while nothing moves, though the world's time goes on.
      const wanted = latest + Math.max(this.#silence * speed - period, 0) - delay;
      this.#playhead += elapsed * speed;
      // Frames arrive unevenly, so the playhead keeps its own pace and only leans toward them.
      const error = wanted - this.#playhead;
      this.#playhead += Math.abs(error) > 4 * delay ? error : error * Math.min(3 * elapsed, 1);
      if (frames[1]?.numbers === frames[0].numbers)
        this.#playhead = Math.max(this.#playhead, Math.min(wanted, frames[1].time));
    }
    this.#playhead = this.status.running ? Math.min(Math.max(this.#playhead, frames[0].time), latest) : latest;
    while (frames.length > 1 && frames[1].time <= this.#playhead) frames.shift();
    return new Moment(frames[0], frames[1] ?? frames[0], this.#playhead);
  }

  /** Resolves once it has opened or failed. */
  async #connect() {
    try {
      // A browser does not say why a WebSocket failed, so ask over HTTP first.
      this.world = await this.client.call("GET", this.#path);
    } catch (problem) {
      return problem.status >= 400 && problem.status < 500 ? this.#refused(problem) : this.#retry();
    }
    if (this.closed) return;
    const { token, address } = this.client;
    const options = { ...this.#options };
    const query = new URLSearchParams(Object.entries({ ...options, token }).filter(([, value]) => value != null));
    const socket = (this.#socket = new WebSocket(`${address.replace(/^http/, "ws")}${this.#path}/stream?${query}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.closed) return socket.close();
      if (JSON.stringify(options) !== JSON.stringify(this.#options)) this.subscribe(this.#options);
      this.#emit("open");
    };
    socket.onmessage = ({ data }) => (typeof data === "string" ? this.#take(JSON.parse(data)) : this.#takePoses(data));
    socket.onclose = () => {
      for (const { reject } of this.#waiting.values()) reject(unreachable(address));
      this.#waiting.clear();
      this.#retry();
    };
    await new Promise((resolve) => ["open", "close"].forEach((type) => socket.addEventListener(type, resolve)));
  }

  #retry() {
    if (this.closed) return;
    this.#emit("lost");
    setTimeout(() => this.closed || this.#connect(), Math.min(250 * 2 ** this.#failures++, 3000));
  }

  #refused(problem) {
    this.#emit("refused", (this.#refusal = problem));
    this.close();
  }

  #take(message) {
    if (message.type === "world") this.status = message;
    if (message.type === "nodes" || message.type === "nodes_changed") return this.#takeNodes(message);
    const waiting = this.#waiting.get(message.ref);
    this.#waiting.delete(message.ref);
    if (message.type === "result") waiting?.resolve(message);
    else if (message.type !== "error") this.#emit(message.type, message);
    else if (waiting) waiting.reject(new Problem(message));
    else if (!("ref" in message) && message.status < 500) this.#refused(new Problem(message));
  }

  #takeNodes({ ids, removed, added, actors = {}, missing }) {
    this.#nodes = ids ? new Nodes(ids) : this.#nodes.changed(removed, added);
    const known = new Map([...(ids ? [] : this.actors), ...Object.entries(actors)]);
    this.actors = new Map([...known].filter(([id, asset]) => asset !== null && this.#nodes.places.has(id)));
    this.#emit("nodes", { type: "nodes", ids: this.#nodes.ids, missing, actors: Object.fromEntries(this.actors) });
  }

  #takePoses(buffer) {
    const isCompact = new DataView(buffer).getUint32(0) === COMPACT;
    const frame = isCompact ? readCompact(buffer, this.#nodes) : readPacked(buffer, this.#nodes);
    const last = this.#frames.at(-1);
    if (last?.step > frame.step) this.#frames.length = 0; // It was rewound.
    if (last?.step === frame.step) this.#frames.pop();
    if (last?.time < frame.stillUntil && frame.stillUntil < frame.time)
      this.#frames.push({ ...last, time: frame.stillUntil });
    this.#silence = null;
    this.#frames.splice(0, this.#frames.push(frame) - MOST_FRAMES); // A hidden page takes no samples.
    this.#failures = 0;
    if (!this.closed) this.#socket.send('{"type": "ack"}');
    this.#emit("poses", frame);
  }

  #emit(type, detail) {
    if (!this.closed) this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** The nodes that frames are about. `codes` are the compact format's four tables, of three numbers a node. */
class Nodes {
  constructor(ids) {
    this.ids = ids;
    this.places = new Map(ids.map((id, place) => [id, place]));
    this.codes = new Float64Array(12 * ids.length);
  }

  changed(removed, added) {
    const gone = new Set(removed);
    const kept = this.ids.filter((id) => !gone.has(id));
    const next = new Nodes(kept.concat(added));
    kept.forEach((id, place) => {
      const old = this.places.get(id);
      for (let table = 0; table < 4; table++)
        for (let n = 0; n < 3; n++)
          next.codes[3 * (table * next.ids.length + place) + n] = this.codes[3 * (table * this.ids.length + old) + n];
    });
    return next;
  }
}

/** `numbers` has ten for each node, and then the layers. Each layer maps a node's place to where its ten start. */
function frameOf(view, { ids, places }, numbers, layerWords) {
  const frame = { places, numbers, step: view.getFloat64(8, true), time: view.getFloat64(16, true) };
  let at = 0;
  for (const layer of ["targets", "solver"]) {
    const count = layerWords[at++] ?? 0;
    frame[layer] = new Map();
    for (let n = 0; n < count; n++) frame[layer].set(layerWords[at + n], 10 * ids.length + at + count + 10 * n);
    at += 11 * count;
  }
  return frame;
}

function readPacked(buffer, nodes) {
  const layerWords = new Uint32Array(buffer, 24 + 40 * nodes.ids.length);
  return frameOf(new DataView(buffer), nodes, new Float32Array(buffer, 24), layerWords);
}

function readCompact(buffer, nodes) {
  const [view, count] = [new DataView(buffer), nodes.ids.length];
  const words = view.getUint32(32, true) / 4;
  const [numbers, jumps] = [new Float64Array(10 * count + words), new Float64Array(count)];
  numbers.set(new Float32Array(buffer, 36, words), 10 * count);
  addDifferences(new Uint8Array(buffer, 36 + 4 * words), nodes.codes);
  decode(nodes.codes, numbers, jumps);
  const frame = frameOf(view, nodes, numbers, new Uint32Array(buffer, 36, words));
  return Object.assign(frame, { jumps, stillUntil: view.getFloat64(24, true) });
}

/** By arithmetic, since JavaScript's bit operators stop at 32 bits. */
function addDifferences(bytes, codes) {
  let at = 0;
  function varint() {
    let value = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) value += ((byte = bytes[at++]) & 127) * weight;
    return value;
  }
  for (let index = 0; at < bytes.length; ) {
    const value = varint();
    if (value === 0) index += varint();
    else codes[index++] += value % 2 ? -(value + 1) / 2 : value / 2;
  }
}

/** Fills in each node's world pose, and how often it or a node above it has been teleported. */
function decode(codes, out, jumps) {
  const count = jumps.length;
  const done = new Uint8Array(count);
  const bits = Uint32Array.from(codes.subarray(9 * count), (code) => code + ONE_AS_BITS);
  const scales = new Float32Array(bits.buffer);
  function place(node) {
    const [head, turn, offset, at] = [3 * node, 3 * (count + node), 3 * (2 * count + node), 10 * node];
    const step = 1 / (1 << codes[head + 1]);
    const k = 2 / (1 + (codes[turn] ** 2 + codes[turn + 1] ** 2 + codes[turn + 2] ** 2) * step * step);
    for (let n = 0; n < 3; n++) {
      out[at + n] = codes[offset + n] * step;
      out[at + 3 + n] = codes[turn + n] * step * k;
      out[at + 7 + n] = scales[head + n];
    }
    out[at + 6] = k - 1;
    jumps[node] = codes[head + 2];
    done[node] = 1;
    const parent = node - codes[head];
    if (parent === node) return;
    if (!done[parent]) place(parent);
    jumps[node] += jumps[parent];
    carry(out, 10 * parent, at);
  }
  for (let node = 0; node < count; node++) if (!done[node]) place(node);
}

/** Takes the position and rotation at `at` out of the frame of those at `outer`. */
function carry(numbers, outer, at) {
  const [x, y, z, w] = [numbers[outer + 3], numbers[outer + 4], numbers[outer + 5], numbers[outer + 6]];
  const [px, py, pz] = [numbers[at], numbers[at + 1], numbers[at + 2]];
  const [qx, qy, qz, qw] = [numbers[at + 3], numbers[at + 4], numbers[at + 5], numbers[at + 6]];
  const [tx, ty, tz] = [2 * (y * pz - z * py), 2 * (z * px - x * pz), 2 * (x * py - y * px)];
  numbers[at] = numbers[outer] + px + w * tx + y * tz - z * ty;
  numbers[at + 1] = numbers[outer + 1] + py + w * ty + z * tx - x * tz;
  numbers[at + 2] = numbers[outer + 2] + pz + w * tz + x * ty - y * tx;
  numbers[at + 3] = w * qx + x * qw + y * qz - z * qy;
  numbers[at + 4] = w * qy - x * qz + y * qw + z * qx;
  numbers[at + 5] = w * qz + x * qy - y * qx + z * qw;
  numbers[at + 6] = w * qw - x * qx - y * qy - z * qz;
}

/** The world at a time between two frames. */
class Moment {
  constructor(before, after, time) {
    Object.assign(this, { before, after, time, step: after.step });
    this.share = before === after ? 1 : (time - before.time) / (after.time - before.time);
  }

  /** Whether a node has a pose of its own in the layer "targets" or "solver". */
  has(id, layer) {
    return this.after[layer].has(this.after.places.get(id));
  }

  /** A node's world pose as ten numbers, or null if there is no such node. Layers fall back on the pose shown. */
  pose(id, layer = null, out = new Float64Array(10)) {
    const to = startOf(this.after, id, layer);
    if (to === null) return null;
    const earlier = startOf(this.before, id, layer);
    const b = this.after.numbers;
    const a = earlier === null ? b : this.before.numbers;
    const from = earlier ?? to;
    const share = earlier !== null && jumpsOf(this.before, id) !== jumpsOf(this.after, id) ? 0 : this.share;
    let dot = 0;
    for (let n = 3; n < 7; n++) dot += a[from + n] * b[to + n];
    for (let n = 0; n < 10; n++) {
      const start = dot < 0 && n >= 3 && n < 7 ? -a[from + n] : a[from + n]; // q and -q are the same turn.
      out[n] = start * (1 - share) + b[to + n] * share;
    }
    const length = Math.sqrt(out[3] ** 2 + out[4] ** 2 + out[5] ** 2 + out[6] ** 2);
    for (let n = 3; n < 7; n++) out[n] /= length;
    return out;
  }
}

function startOf(frame, id, layer) {
  const place = frame.places.get(id);
  return place === undefined ? null : (frame[layer]?.get(place) ?? 10 * place);
}

const jumpsOf = (frame, id) => frame.jumps?.[frame.places.get(id)];
