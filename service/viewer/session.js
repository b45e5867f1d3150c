// The world that is open, and what is selected in it. The view and the panels all listen to this.

const PASSED_ON = ["world", "events", "events_missed", "poses", "open", "lost", "refused"];
const MANY_NODES = 3000; // Past this, frames are asked for half as often.

/** Besides the stream's events it has `opened`, `parts`, `rewound` and `selected`. */
export class Session extends EventTarget {
  id = null;
  stream = null;
  connected = false;
  parts = new Map();
  selection = null; // { id, bone }, where `bone` is an index in the actor's asset, or null.
  #options = { format: "packed", parts: true, layers: true };
  #assets = new Map();

  constructor(client) {
    super();
    this.client = client;
  }

  get running() {
    return this.stream?.status?.running ?? false;
  }

  get actors() {
    return [...this.parts.values()].filter((part) => part.actor);
  }

  get selected() {
    return this.parts.get(this.selection?.id);
  }

  on(types, listener) {
    for (const type of types.split(" ")) this.addEventListener(type, (event) => listener(event.detail));
  }

  /** Null leaves no world open. */
  open(id) {
    this.stream?.close();
    this.id = id;
    this.connected = false;
    this.parts = new Map();
    this.stream = id === null ? null : this.client.stream(id, this.#options);
    if (this.stream) this.#listen(this.stream);
    this.select(null);
    this.#emit("opened");
    this.#emit("parts");
  }

  select(id, bone = null) {
    if ((this.selection?.id ?? null) === id && (this.selection?.bone ?? null) === bone) return;
    this.selection = id === null ? null : { id, bone };
    this.#emit("selected");
  }

  /** The sides of the blend cost the server something, so they are asked for only while they are drawn. */
  wantLayers(layers) {
    if (layers !== this.#options.layers) this.stream?.subscribe({ layers });
    this.#options.layers = layers;
  }

  /** Makes requests below the world's path. One that is kept stays with its world when another is opened. */
  get call() {
    const world = `/v1/worlds/${encodeURIComponent(this.id)}`;
    return (method, path, body) => this.client.call(method, world + path, body);
  }

  /** Applies commands, and gives their results. */
  async apply(...commands) {
    return (await this.stream.send(commands)).results;
  }

  /** An asset's nodes, clips and roles. They never change. */
  asset(id) {
    if (!this.#assets.has(id)) {
      const asking = this.client.call("GET", `/v1/assets/${id}`);
      asking.catch(() => this.#assets.delete(id));
      this.#assets.set(id, asking);
    }
    return this.#assets.get(id);
  }

  /** Resolves once a condition holds after a frame of poses, or another world is opened. */
  until(condition) {
    const stream = this.stream;
    return new Promise((resolve) => {
      const check = () => {
        if (stream === this.stream && !condition()) return;
        for (const type of ["poses", "opened"]) this.removeEventListener(type, check);
        resolve(stream === this.stream);
      };
      for (const type of ["poses", "opened"]) this.addEventListener(type, check);
      check();
    });
  }

  #listen(stream) {
    let [rate, lastStep] = [60, 0];
    for (const type of ["open", "lost", "refused"])
      stream.addEventListener(type, () => (this.connected = type === "open"));
    stream.addEventListener("poses", ({ detail: { step } }) => {
      if (step < lastStep) this.#emit("rewound", { step });
      lastStep = step;
    });
    for (const type of PASSED_ON) stream.addEventListener(type, (event) => this.#emit(type, event.detail));
    stream.addEventListener("nodes", ({ detail }) => {
      const present = new Set(detail.ids);
      const wanted = present.size > MANY_NODES ? 30 : 60;
      if (wanted !== rate) stream.subscribe({ rate: (rate = wanted) });
      for (const id of this.parts.keys()) if (!present.has(id)) this.parts.delete(id);
      if (!this.selected) this.select(null);
      this.#emit("parts");
    });
    stream.addEventListener("parts", ({ detail }) => {
      for (const part of detail.parts) this.parts.set(part.id, part);
      this.#emit("parts");
    });
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** What to call a bone: its role, else its name, else its index. */
export function boneLabel(asset, index) {
  const role = Object.keys(asset.roles).find((each) => asset.roles[each] === index);
  return role?.replaceAll("_", " ") ?? (asset.nodes[index].name || `#${index}`);
}
