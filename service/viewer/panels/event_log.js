// The last few events, newest first.
import { byId, element } from "../dom.js";
import { readable } from "../names.js";

const MOST_EVENTS = 60;

export function connectEventLog(session) {
  const list = byId("events");

  function add(event) {
    if (event.type === "time_dropped" && list.firstChild?.dataset.type === event.type) list.firstChild.remove();
    const title = JSON.stringify(event);
    const entry = element(
      "li",
      { title, "data-type": event.type },
      String(event.step ?? ""),
      element("b", {}, event.type.replaceAll("_", " ")),
      readable(about(event)),
    );
    list.prepend(entry);
    if (list.children.length > MOST_EVENTS) list.lastChild.remove();
  }

  session.on("events", ({ events }) => events.slice(-MOST_EVENTS).forEach(add));
  session.on("events_missed", add);
  session.on("rewound", ({ step }) => add({ type: "rewound", step }));
  session.on("opened", () => list.replaceChildren());
}

function about(event) {
  const name = (side) => side?.node ?? side;
  const who = event.actor ?? event.joint ?? event.node ?? [name(event.a), name(event.b)].filter(Boolean).join(" and ");
  const size = Array.isArray(event.impulse) ? Math.hypot(...event.impulse) : event.impulse;
  return [
    who,
    event.by && `by ${event.by}`,
    event.bone,
    event.clip,
    size && `${Number(size.toPrecision(3))} N·s`,
    event.count,
  ]
    .filter(Boolean)
    .join(" · ");
}
