// Snapshots: taking them, going back to them, naming and deleting them.
import { byId, element } from "../dom.js";
import { idFor, readable } from "../names.js";
import { ask, attempt, notify } from "../notices.js";

const UNNAMED = /^snapshot-[0-9a-f]{8}$/;

export function connectSnapshots(session) {
  const [menu, dialog] = [byId("snapshots"), byId("snapshots-dialog")];
  const problem = dialog.querySelector(".problem");
  let items = [];

  const timeOf = ({ step }) => `${(step * session.stream.world.dt).toFixed(2)} s`;
  const nameOf = ({ id }) => (UNNAMED.test(id) ? "" : readable(id));
  const labelOf = (item) => (nameOf(item) ? `${nameOf(item)} (${timeOf(item)})` : `at ${timeOf(item)}`);

  async function list(chosen = null) {
    const { id, stream, client } = session;
    const found = await client.list(`/v1/worlds/${id}/snapshots`);
    if (stream === session.stream) show(found, chosen ?? menu.value);
  }

  function show(found, chosen) {
    items = found;
    const options = items.length
      ? items.map((item) => new Option(labelOf(item), item.id))
      : [new Option("none yet", "")];
    const summary = (all) => [...all].map(({ value, text }) => value + text).join();
    if (summary(options) !== summary(menu.options)) menu.replaceChildren(...options);
    menu.value = items.some((item) => item.id === chosen) ? chosen : options.at(-1).value;
    byId("rewind").disabled = byId("edit-snapshots").disabled = menu.disabled = !items.length;
  }

  /** It pauses first, or the moment would be gone before it is drawn. */
  async function rewind(item) {
    if (session.running) await session.call("POST", "/pause");
    await session.call("POST", "/restore", { snapshot: item.id });
    notify(`Back at ${timeOf(item)}, and paused. Press Run to go on.`, 4);
  }

  function rowOf(item) {
    const name = element("input", {
      value: nameOf(item),
      placeholder: "Name",
      "aria-label": `Name of the snapshot at ${timeOf(item)}`,
    });
    let renaming = Promise.resolve(); // A click on a button comes just after the change that it ends.
    name.onchange = () => (renaming = attempt(() => rename(item, name), problem));
    const remove = async () => {
      await renaming;
      if (!(await ask(`Delete the snapshot ${labelOf(item)}?`, "You can no longer rewind to it.", "Delete"))) return;
      await attempt(async () => {
        await session.call("DELETE", `/snapshots/${item.id}`);
        row.remove();
        await list();
        if (!items.length) dialog.close();
      }, problem);
    };
    const row = element(
      "li",
      {},
      element("span", {}, timeOf(item)),
      name,
      element("button", { onclick: remove }, "Delete"),
    );
    return row;
  }

  async function rename(item, field) {
    const id = idFor(field.value);
    try {
      if (!id) return;
      const wasChosen = menu.value === item.id;
      Object.assign(item, await session.call("PATCH", `/snapshots/${item.id}`, { id }));
      await list(wasChosen ? id : null);
    } finally {
      field.value = nameOf(item);
    }
  }

  byId("snapshot").onclick = () =>
    attempt(async () => {
      const taken = await session.call("POST", "/snapshots");
      await list(taken.id);
      notify(`Saved the moment at ${timeOf(taken)}. Rewind comes back here, and Edit names it.`, 4);
    });
  byId("rewind").onclick = () => attempt(() => rewind(items.find(({ id }) => id === menu.value)));
  byId("edit-snapshots").onclick = () =>
    attempt(async () => {
      await list();
      dialog.querySelector("ul").replaceChildren(...items.map((item) => rowOf({ ...item })));
      problem.textContent = "";
      dialog.showModal();
      dialog.querySelectorAll("input")[menu.selectedIndex]?.select();
    });
  // Another client may have taken one.
  menu.parentNode.onpointerenter = menu.onfocus = () => session.stream?.world && list().catch(() => {});
  session.on("opened", () => show([]));
  session.on("open", () => attempt(() => list()));
}
