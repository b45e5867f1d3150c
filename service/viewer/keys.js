// The keyboard, and the dialog that lists it.
import { byId, element } from "./dom.js";
import { attempt, notify } from "./notices.js";
import { remindIfPaused } from "./tools.js";

const MOUSE = [
  ["Click", "Hit, throw a ball or select, as the tool says"],
  ["Shift-click", "Select a body or a bone"],
  ["Drag, right-drag, wheel", "Orbit, pan, zoom"],
];

export function connectKeys({ session, view, tools, outline, inspector }) {
  const press = (id) => () => byId(id).click();
  const act = (op) => () =>
    attempt(async () => {
      if (!session.selected?.actor) return notify("Select a character first.", 3);
      await session.apply({ op, actor: session.selected.id });
      remindIfPaused(session);
    });
  const turn = (left, up) => () => view.orbit.turn(0.15 * left, 0.1 * up);
  const shortcuts = [
    ["Space", "Run or pause", { " ": press("run") }],
    [".", "One step", { ".": press("step") }],
    ["S, R", "Take a snapshot, rewind to it", { s: press("snapshot"), r: press("rewind") }],
    [
      "[, ], Esc",
      "Select the one before, the next, nothing",
      { "[": () => outline.move(-1), "]": () => outline.move(1), escape: () => session.select(null) },
    ],
    [
      "H, B",
      "Hit the selection, throw a ball at it",
      { h: () => tools.useOnSelection("hit"), b: () => tools.useOnSelection("ball") },
    ],
    ["F, G", "Fall, get up", { f: act("fall"), g: act("get_up") }],
    [
      "1, 2, 3",
      "Show the result, the target, the colliders",
      { 1: press("show-result"), 2: press("show-target"), 3: press("show-colliders") },
    ],
    ["C, A", "Follow the selection, see all", { c: () => inspector.toggleFollow(), a: () => view.frameAll() }],
    [
      "Arrows",
      "Orbit",
      { arrowleft: turn(1, 0), arrowright: turn(-1, 0), arrowup: turn(0, 1), arrowdown: turn(0, -1) },
    ],
    [
      "+, -",
      "Zoom",
      { "+": () => view.orbit.zoom(0.8), "=": () => view.orbit.zoom(0.8), "-": () => view.orbit.zoom(1.25) },
    ],
    ["?", "This list", { "?": press("show-help") }],
  ];
  const actions = new Map(shortcuts.flatMap(([, , each]) => Object.entries(each)));

  addEventListener("keydown", (event) => {
    const action = actions.get(event.key?.toLowerCase());
    const chord = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
    if (!action || chord || document.querySelector("dialog[open]") || belongsToControl(event)) return;
    event.preventDefault();
    action();
  });
  // After a click, Space should run or pause, and not press the same button again.
  addEventListener("click", (event) => {
    if (event.detail && event.target.closest("button, .chip, .segments") && !document.querySelector("dialog[open]")) {
      view.canvas.focus({ preventScroll: true, focusVisible: false });
    }
  });

  byId("keys").append(
    ...[...MOUSE, ...shortcuts].flatMap(([keys, text]) => [element("dt", {}, keys), element("dd", {}, text)]),
  );
  byId("show-help").onclick = () => byId("help-dialog").showModal();
  for (const closer of document.querySelectorAll("[data-close]"))
    closer.onclick = () => closer.closest("dialog").close();
}

function belongsToControl({ target, key }) {
  if (target.matches("select, input:not([type=range], [type=checkbox], [type=radio])")) return true;
  if (key === " ") return target.matches("button, [type=checkbox], [type=radio]");
  return key.startsWith("Arrow") && !target.matches("body, canvas");
}
