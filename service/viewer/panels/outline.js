// The list of what is in the world.
import { byId, element, setBadge } from "../dom.js";
import { readable } from "../names.js";

const MOST_ROWS = 300;

export function connectOutline(session) {
  const list = byId("outline");
  let rows = new Map();
  let pending = false;

  function rebuild() {
    pending = false;
    const wanted = byId("filter").value.trim().toLowerCase();
    const found = inTreeOrder(session.parts).filter(({ part }) => readable(part.id).toLowerCase().includes(wanted));
    const before = rows;
    rows = new Map(found.slice(0, MOST_ROWS).map(({ part }) => [part.id, before.get(part.id) ?? makeRow(part.id)]));
    for (const { part, depth } of found.slice(0, MOST_ROWS)) {
      rows.get(part.id).style.setProperty("--depth", Math.min(depth, 8));
      setBadge(rows.get(part.id).lastChild, part);
    }
    const note =
      found.length > MOST_ROWS
        ? `${found.length - MOST_ROWS} more. Filter to find them.`
        : wanted && !found.length && "Nothing matches.";
    const items = [...rows.values(), ...(note ? [element("li", { className: "note", role: "none" }, note)] : [])];
    if (items.length !== list.children.length || items.some((item, at) => item !== list.children[at]))
      list.replaceChildren(...items);
    mark();
  }

  function makeRow(id) {
    const properties = { id: `part-${id}`, role: "option", onclick: () => session.select(id) };
    return element(
      "li",
      properties,
      element("span", { className: "name" }, readable(id)),
      element("span", { className: "badge" }),
    );
  }

  function mark() {
    for (const [id, row] of rows) row.setAttribute("aria-selected", id === session.selection?.id);
    list.setAttribute("aria-activedescendant", rows.get(session.selection?.id)?.id ?? "");
  }

  /** Selects the next row, or with -1 the one before. */
  function move(by) {
    const ids = [...rows.keys()];
    const at = ids.indexOf(session.selection?.id);
    if (ids.length) session.select(ids.at(at < 0 ? Math.min(by, 0) : (at + by) % ids.length));
  }

  list.onkeydown = (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(by);
  };
  byId("filter").oninput = rebuild;
  session.on("parts", () => (pending ||= requestAnimationFrame(rebuild)));
  session.on("selected", () => {
    if (pending) rebuild();
    mark();
    const row = rows.get(session.selection?.id)?.getBoundingClientRect();
    const { top, bottom } = list.getBoundingClientRect();
    if (row) list.scrollTop += Math.min(row.top - top, 0) + Math.max(row.bottom - bottom, 0);
  });
  return { move };
}

/** Parents before their children, and characters first. What hangs from a bone is listed under its actor. */
function inTreeOrder(parts) {
  const children = new Map();
  for (const part of [...parts.values()].sort((a, b) => Boolean(b.actor) - Boolean(a.actor))) {
    const parent = [part.parent, part.parent?.replace(/\.\d+$/, "")].find((id) => parts.has(id)) ?? null;
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent).push(part);
  }
  const below = (id, depth) =>
    (children.get(id) ?? []).flatMap((part) => [{ part, depth }, ...below(part.id, depth + 1)]);
  return below(null, 0);
}
