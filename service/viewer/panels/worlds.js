// Choosing a world, making and deleting one, and the state of the connection to it.
import { askForToken } from "../access.js";
import { byId, choose } from "../dom.js";
import { explain } from "../messages.js";
import { idFor, readable, unusedId } from "../names.js";
import { ask, attempt, complain, serverIsBack } from "../notices.js";

const LOOK_AGAIN = 2000; // Milliseconds between looks for a world, while there is none.

export class Worlds {
  #session;
  #select = byId("world");
  #ids = [];

  constructor(session) {
    this.#session = session;
    this.#select.onchange = () => this.#open(this.#select.value);
    this.#select.onfocus = this.#select.onpointerenter = () => this.#list().catch(() => {});
    addEventListener("hashchange", () => inAddress() !== session.id && attempt(() => this.openFirst()));
    session.on("open", () => showConnection("Connected", true));
    session.on("open", serverIsBack);
    session.on("lost", () => showConnection("Connection lost. Trying again…", false));
    session.on("refused", (problem) => attempt(() => this.#refused(problem)));
    setInterval(() => this.#waiting && this.openFirst().catch(() => {}), LOOK_AGAIN);

    const dialog = byId("world-dialog");
    const problem = dialog.querySelector(".problem");
    byId("delete-world").onclick = () => attempt(() => this.#delete());
    byId("new-world").onclick = () => {
      problem.textContent = "";
      dialog.showModal();
    };
    dialog.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      const id = idFor(byId("world-name").value);
      if (!id) return void (problem.textContent = "A name needs a letter or a digit.");
      attempt(async () => {
        await this.#create(id);
        dialog.close();
        event.target.reset();
      }, problem);
    };
  }

  #waiting = false;

  /** The one in the page's address, else the demo, else the first. */
  async openFirst() {
    await this.#list();
    const named = inAddress();
    if (named && !this.#ids.includes(named) && !this.#waiting) complain(`There is no world named "${named}".`);
    const id = [named, "demo"].find((each) => this.#ids.includes(each)) ?? this.#ids[0] ?? null;
    if (id !== this.#session.id || (id === null && !this.#waiting)) this.#open(id);
  }

  /** Makes and opens one of that name, with a number if it is taken. */
  async createLike(name) {
    await this.#list();
    await this.#create(unusedId(name, new Set(this.#ids)));
  }

  async #delete() {
    const { id, client } = this.#session;
    const text = "All that is in it goes for good, with its snapshots and its take.";
    if (!(await ask(`Delete the world ${id}?`, text, "Delete"))) return;
    this.#open(null); // So that nothing asks for it afterwards.
    try {
      await client.call("DELETE", `/v1/worlds/${id}`);
    } finally {
      await this.openFirst();
    }
  }

  async #create(id) {
    const { client } = this.#session;
    await client.call("POST", "/v1/worlds", { id, ground: true });
    await client.call("POST", `/v1/worlds/${id}/run`);
    await this.#list();
    if (id !== this.#session.id) this.#open(id);
  }

  #open(id) {
    this.#waiting = id === null;
    this.#select.disabled = byId("delete-world").disabled = id === null;
    for (const group of document.querySelectorAll("footer fieldset")) group.disabled = id === null;
    if (id !== null) choose(this.#select, id, readable(id));
    history.replaceState(null, "", id === null ? location.pathname : `#${id}`);
    document.title = id === null ? "poseblend" : `${readable(id)} · poseblend`;
    showConnection(id === null ? "" : "Connecting…", false);
    this.#session.open(id);
  }

  async #list() {
    const ids = (await this.#session.client.list("/v1/worlds")).map((world) => world.id);
    if (ids.join() === this.#ids.join()) return;
    this.#ids = ids;
    this.#select.replaceChildren(...ids.map((id) => new Option(readable(id), id)));
    this.#select.value = this.#session.id;
  }

  async #refused(problem) {
    const { id, client } = this.#session;
    if (problem.status === 401) {
      await askForToken(client);
      return this.#open(id);
    }
    showConnection("Refused", false);
    if (problem.status !== 404) return complain(explain(problem));
    // A script that is run again deletes its world and makes it anew, and the page should come along.
    this.#session.open(null);
    await new Promise((resolve) => setTimeout(resolve, 700));
    if (this.#session.id === null) await this.openFirst();
  }
}

const inAddress = () => location.hash.slice(1);

function showConnection(text, live) {
  Object.assign(byId("connection"), { textContent: text, title: text, className: live ? "live" : "" });
}
