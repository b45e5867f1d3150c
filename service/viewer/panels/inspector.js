// The panel for what is selected. It reads that from the server again whenever the world has moved.
import { byId, element, setBadge } from "../dom.js";
import { readable } from "../names.js";
import { ask, attempt } from "../notices.js";
import { actorForm } from "./actor_form.js";
import { button } from "./fields.js";
import { nodeForm } from "./node_form.js";

const READ_EVERY = 200; // Milliseconds.
const FADE = 0.15; // Seconds, so that a click on a slider's track does not pop.

export class Inspector {
  #view;
  #session;
  #helpers;
  #panel = byId("inspector");
  #badge = element("span", { className: "badge" });
  #problem = element("p", { className: "problem", role: "alert" });
  #follow = button("Follow", "Keep the camera on it (C)", () => this.toggleFollow());
  #for = null; // What the form was made for.
  #form = null;
  #mount = null;
  #hurry = null; // Ends the wait between two reads.
  #reading = false;
  #outdated = false;
  #changes = 0;

  /** `helpers` are the page's `clips` and `steering`. */
  constructor(view, helpers) {
    this.#helpers = helpers;
    this.#view = view;
    this.#session = view.session;
    this.#session.on("selected parts", () => attempt(() => this.#match()));
    this.#session.on("selected", () => this.#hurry?.());
    this.#session.on("poses", () => this.#refresh());
    view.addEventListener("followed", () => this.#showFollow());
    this.#showNothing();
  }

  toggleFollow() {
    const id = this.#session.selection?.id ?? null;
    this.#view.follow(this.#view.followed === id ? null : id);
  }

  async #match() {
    const session = this.#session;
    const part = session.selected;
    const key = part ? `${session.id}/${part.id}/${part.actor?.asset}` : null;
    if (part) setBadge(this.#badge, part);
    if (key === this.#for) return this.#refresh();
    this.#for = key;
    this.#form = null;
    this.#problem.textContent = "";
    if (!part) return this.#showNothing();

    const asset = part.actor && (await session.asset(part.actor.asset));
    if (key !== this.#for) return;
    const { id } = part;
    const remove = button("Remove", "Delete it from the world", () => this.#remove(id));
    const context = {
      ...this.#helpers,
      session,
      id,
      change: (action) => this.#change(action),
      apply: (...commands) => this.#change(() => session.apply(...commands)),
      fade: () => (session.running ? FADE * session.stream.status.time_scale : 0),
      common: [this.#follow, remove],
    };
    const form = (this.#form = asset ? actorForm(context, asset) : nodeForm(context));
    // It goes on the page once it has its values.
    this.#mount = () => {
      const title = element(
        "h3",
        {},
        element("span", { className: "name", title: `Its id is ${id}` }, readable(id)),
        this.#badge,
      );
      this.#panel.replaceChildren(title, ...form.elements, this.#problem);
      this.#showFollow();
    };
    this.#refresh();
  }

  async #remove(id) {
    if (!(await ask(`Remove ${id}?`, "Only a rewind to an earlier snapshot brings it back.", "Remove"))) return;
    this.#session.select(null); // So that nothing asks for it afterwards.
    attempt(() => this.#session.apply({ op: "delete_node", node: id }));
  }

  async #change(action) {
    const results = await attempt(action, this.#problem);
    this.#changes++;
    this.#hurry?.();
    this.#refresh();
    return results;
  }

  async #refresh() {
    this.#outdated = true;
    if (this.#reading) return;
    this.#reading = true;
    while (this.#outdated && this.#form) {
      const [form, changes, selection] = [this.#form, this.#changes, this.#session.selection];
      this.#outdated = false;
      // If this fails, the stream is about to say why: the node or the server has gone.
      const read = await form.read().catch(() => null);
      if (form !== this.#form || changes !== this.#changes || selection !== this.#session.selection) continue;
      if (read) {
        form.show(read);
        this.#mount?.();
        this.#mount = null;
      }
      await new Promise((resolve) => setTimeout((this.#hurry = resolve), READ_EVERY));
    }
    this.#reading = false;
  }

  #showFollow() {
    this.#follow.setAttribute("aria-pressed", this.#view.followed === this.#session.selection?.id);
  }

  #showNothing() {
    this.#panel.replaceChildren(byId("welcome").content.cloneNode(true));
  }
}
