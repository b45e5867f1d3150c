import type * as Schema from "./schema.js";

export type { Schema };

/** A refusal from the server, or the lack of a server. `message` says what would have worked. */
export class Problem extends Error {
  constructor(problem: { code: string; detail: string; status?: number });
  /** Such as `node_not_found`, or `unreachable` if there was no answer. */
  code: string;
  /** 0 if there was no answer. */
  status: number;
}

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export class Client {
  constructor(address: string, token?: string | null);
  address: string;
  token: string | null;
  /** Gives the answer's JSON, or a Blob if it is a file. The types of the body and the answer follow from the path. */
  call<M extends Method, P extends string>(method: M, path: P, body?: BodyOf<Route<M, P>>): Promise<AnswerOf<Route<M, P>, P>>;
  /** Every item of a list, however many pages it has. */
  list<P extends string>(path: P): Promise<AnswerOf<Route<"GET", P>, P> extends { items: infer Items } ? Items : unknown[]>;
  stream(world: string, options?: StreamOptions): Stream;
}

export type StreamOptions = Omit<Schema.Subscription, "format"> & { format?: "compact" | "packed" };

export interface StreamEvents {
  open: null;
  /** It will try again. */
  lost: null;
  /** It will not. */
  refused: Problem;
  world: Schema.WorldMessage;
  nodes: Required<Schema.NodesMessage>;
  parts: Schema.PartsMessage;
  events: Schema.EventsMessage;
  events_missed: Schema.EventsMissedMessage;
  poses: { step: number; time: number };
}

/** A world's stream, which connects again by itself. */
export class Stream extends EventTarget {
  constructor(client: Client, world: string, options?: StreamOptions);
  readonly client: Client;
  readonly closed: boolean;
  /** The world as it was when the stream last connected. */
  readonly world: Schema.World | undefined;
  readonly status: Schema.WorldMessage | null;
  /** The id of each actor's asset. */
  readonly actors: ReadonlyMap<string, string>;
  /** The last poses to arrive, or null before the first. */
  readonly newest: Moment | null;
  /** The poses to draw at `now`, in milliseconds: slightly in the past, so that there is a frame on either side. */
  sample(now?: number): Moment | null;
  send(command: Schema.ShootCommand): Promise<{ results: [Schema.Cast] }>;
  send(step: Schema.Step & { type: "step" }): Promise<Schema.Stepped>;
  send(query: Schema.RaycastQuery | Schema.SphereCastQuery): Promise<Schema.Cast>;
  send(query: Schema.RaycastsQuery): Promise<Schema.Casts>;
  send(query: Schema.OverlapQuery): Promise<Schema.Overlaps>;
  send(commands: Schema.Command | readonly Schema.Command[]): Promise<Schema.Applied>;
  /** Changes options, now and for later connections. */
  subscribe(options: StreamOptions): void;
  close(): void;
  addEventListener<T extends keyof StreamEvents>(type: T, listener: Listener<T>, options?: boolean | AddEventListenerOptions): void;
  addEventListener(...parameters: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<T extends keyof StreamEvents>(type: T, listener: Listener<T>, options?: boolean | EventListenerOptions): void;
  removeEventListener(...parameters: Parameters<EventTarget["removeEventListener"]>): void;
}

export type Layer = "targets" | "solver";

/** The world at a time between two frames. */
export interface Moment {
  readonly step: number;
  readonly time: number;
  /** Whether a node has a pose of its own in a layer. */
  has(id: string, layer: Layer): boolean;
  /** A node's world pose: x y z, then x y z w, then the scale. Null if there is no such node. */
  pose(id: string, layer?: Layer | null): Float64Array | null;
  pose<Out extends Float32Array | Float64Array | number[]>(id: string, layer: Layer | null, out: Out): Out | null;
}

type Listener<T extends keyof StreamEvents> = (event: CustomEvent<StreamEvents[T]>) => void;

// From a path to its route in the schema. A path that is only known to be a string has none, and its answer is unknown.
type Parts<P> = P extends `${infer Head}/${infer Rest}` ? [Head, ...Parts<Rest>] : [P];
type Pattern<P extends unknown[]> = { [K in keyof P]: P[K] extends `{${string}}` ? string : P[K] };
type Route<M extends Method, P extends string> = {
  [Path in keyof Schema.paths]: Parts<P extends `${infer Bare}?${string}` ? Bare : P> extends Pattern<Parts<Path>>
    ? NonNullable<Schema.paths[Path][Lowercase<M>]>
    : never;
}[keyof Schema.paths];

type BodyOf<R> = [R] extends [never] ? unknown : R extends { requestBody?: infer Body } ? Content<NonNullable<Body>> : never;
type AnswerOf<R, P> = [R] extends [never]
  ? unknown
  : R extends { responses: { 200: infer Answer } | { 201: infer Answer } }
    ? P extends `${string}short=${string}`
      ? Content<Answer>
      : InFull<Content<Answer>>
    : null;
type Content<T> = T extends { content: { "application/json": infer Json } } ? Json : Blob;
type InFull<T> = T extends unknown ? ([keyof T, "id"] extends ["id", keyof T] ? never : T) : never;
