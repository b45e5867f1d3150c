// A poseblend client for browsers. It needs nothing else, so copy it into your own page:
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

const unreachable = () => new Problem({ code: "unreachable", detail: "The server does not answer. Is it running?" });

export class Client {
  constructor(address, token = null) {
    this.address = address.replace(/\/$/, "");
    this.token = token;
  }

  /** Gives the answer's JSON, or a Blob if it is a file. A Blob as `body` is sent as it is. */
  async call(method, path, body) {
    const response = await fetch(this.address + path, {
      method,
      headers: this.token ? { Authorization: `Bearer ${this.token}` } : {},
      body: body instanceof Blob ? body : JSON.stringify(body),
    }).catch(() => Promise.reject(unreachable()));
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
  #client;
  #path;
  #options;
  #socket = null;
  #closed = false;
  #failures = 0;
  #places = new Map();
  #frames = [];
  #playhead = 0; // In the world's time.
  #sampledAt = 0;
  #waiting = new Map();
  #lastRef = 0;

  constructor(client, world, options = {}) {
    super();
    this.#client = client;
    this.#path = `/v1/worlds/${encodeURIComponent(world)}`;
    this.#options = { rate: 60, window: 8, ...options, format: "packed" };
    this.#connect();
  }

  /** Sends a command, a list of them or a step request, and gives the answer. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.reject(unreachable());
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
    this.#closed = true;
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.close();
  }

  /** The last poses to arrive, or null before the first. */
  get newest() {
    const frame = this.#frames.at(-1);
    return frame ? new Moment(frame, frame, frame.time) : null;
  }

  /** The poses to draw at `now`, in milliseconds: slightly in the past, so that there is a frame on either side. */
  sample(now) {
    const elapsed = Math.max(now - this.#sampledAt, 0) / 1000;
    const frames = this.#frames;
    this.#sampledAt = now;
    if (!frames.length) return null;
    const latest = frames.at(-1).time;
    if (this.status.running) {
      const speed = this.status.time_scale;
      const delay = 1.5 * Math.max(this.status.dt, speed / this.#options.rate) + 0.02 * speed;
      this.#playhead += elapsed * speed;
      // Frames arrive unevenly, so the playhead keeps its own pace and only leans toward them.
      const error = latest - delay - this.#playhead;
      this.#playhead += Math.abs(error) > 4 * delay ? error : error * Math.min(3 * elapsed, 1);
    }
    this.#playhead = this.status.running ? Math.min(Math.max(this.#playhead, frames[0].time), latest) : latest;
    while (frames.length > 1 && frames[1].time <= this.#playhead) frames.shift();
    return new Moment(frames[0], frames[1] ?? frames[0], this.#playhead);
  }

  async #connect() {
    try {
      // A browser does not say why a WebSocket failed, so ask over HTTP first.
      this.world = await this.#client.call("GET", this.#path);
    } catch (problem) {
      return problem.status >= 400 && problem.status < 500 ? this.#refused(problem) : this.#retry();
    }
    if (this.#closed) return;
    const { token, address } = this.#client;
    const options = { ...this.#options };
    const query = new URLSearchParams({ ...options, ...(token && { token }) });
    const socket = (this.#socket = new WebSocket(`${address.replace(/^http/, "ws")}${this.#path}/stream?${query}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.#closed) return socket.close();
      if (JSON.stringify(options) !== JSON.stringify(this.#options)) this.subscribe(this.#options);
      this.#emit("open");
    };
    socket.onmessage = ({ data }) => (typeof data === "string" ? this.#take(JSON.parse(data)) : this.#takePoses(data));
    socket.onclose = () => {
      for (const { reject } of this.#waiting.values()) reject(unreachable());
      this.#waiting.clear();
      this.#retry();
    };
  }

  #retry() {
    if (this.#closed) return;
    this.#emit("lost");
    setTimeout(() => this.#closed || this.#connect(), Math.min(250 * 2 ** this.#failures++, 3000));
  }

  #refused(problem) {
    this.#emit("refused", problem);
    this.close();
  }

  #take(message) {
    if (message.type === "world") this.status = message;
    if (message.type === "nodes") this.#places = new Map(message.ids.map((id, place) => [id, place]));
    const waiting = this.#waiting.get(message.ref);
    this.#waiting.delete(message.ref);
    if (message.type === "result") waiting?.resolve(message);
    else if (message.type !== "error") this.#emit(message.type, message);
    else if (waiting) waiting.reject(new Problem(message));
    else if (!("ref" in message) && message.status < 500) this.#refused(new Problem(message));
  }

  #takePoses(buffer) {
    const frame = unpack(buffer, this.#places);
    const last = this.#frames.at(-1);
    if (last?.step > frame.step) this.#frames.length = 0; // It was rewound.
    if (last?.step === frame.step) this.#frames.pop();
    if (this.#frames.push(frame) > 30) this.#frames.shift(); // A hidden page takes no samples.
    this.#failures = 0;
    if (!this.#closed) this.#socket.send('{"type": "ack"}');
    this.#emit("poses", frame);
  }

  #emit(type, detail) {
    if (!this.#closed) this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** Each layer maps a node's place to where its ten numbers start. */
function unpack(buffer, places) {
  const view = new DataView(buffer);
  const words = new Uint32Array(buffer);
  const frame = {
    places,
    numbers: new Float32Array(buffer),
    step: view.getFloat64(8, true),
    time: view.getFloat64(16, true),
  };
  let at = 6 + 10 * words[1];
  for (const layer of ["targets", "solver"]) {
    const count = words[at++] ?? 0;
    frame[layer] = new Map();
    for (let n = 0; n < count; n++) frame[layer].set(words[at + n], at + count + 10 * n);
    at += 11 * count;
  }
  return frame;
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
  pose(id, layer = null, out = new Float32Array(10)) {
    const to = startOf(this.after, id, layer);
    if (to === null) return null;
    const earlier = startOf(this.before, id, layer);
    const b = this.after.numbers;
    const a = earlier === null ? b : this.before.numbers;
    const from = earlier ?? to;
    let dot = 0;
    for (let n = 3; n < 7; n++) dot += a[from + n] * b[to + n];
    for (let n = 0; n < 10; n++) {
      const start = dot < 0 && n >= 3 && n < 7 ? -a[from + n] : a[from + n]; // q and -q are the same turn.
      out[n] = start * (1 - this.share) + b[to + n] * this.share;
    }
    const length = Math.sqrt(out[3] ** 2 + out[4] ** 2 + out[5] ** 2 + out[6] ** 2);
    for (let n = 3; n < 7; n++) out[n] /= length;
    return out;
  }
}

function startOf(frame, id, layer) {
  const place = frame.places.get(id);
  return place === undefined ? null : (frame[layer]?.get(place) ?? 6 + 10 * place);
}
