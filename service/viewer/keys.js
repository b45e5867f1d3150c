// The keyboard, and the dialog that lists it.
import { byId, element } from "./dom.js";
import { attempt, notify, remindIfPaused } from "./notices.js";

const MOUSE = [
  ["Click", "Use the tool that is chosen at the top left"],
  ["Shift-click", "Select a body or a bone"],
  ["Drag, right-drag, wheel", "Orbit, pan, zoom"],
  ["W A S D, Shift", "Steer the selected character, run. With the Go tool, arrows steer too."],
];
// To the right and ahead. These go by where a key is, so they lie alike on every layout.
const LETTERS = { KeyW: [0, 1], KeyA: [-1, 0], KeyS: [0, -1], KeyD: [1, 0] };
const ARROWS = { ArrowUp: [0, 1], ArrowLeft: [-1, 0], ArrowDown: [0, -1], ArrowRight: [1, 0] };

export function connectKeys({ session, view, tools, steering, outline, inspector }) {
  const press = (id) => () => byId(id).click();
  const use = (tool) => () => tools.useOnSelection(tool);
  const act = (op) => () =>
    attempt(async () => {
      if (!session.selected?.actor) return notify("Select a character first.", 3);
      await session.apply({ op, actor: session.selected.id });
      remindIfPaused(session);
    });
  const turn = (left, up) => () => view.orbit.turn(0.15 * left, 0.1 * up);
  const shortcuts = [
    ["J, F, G", "Jump, fall, get up", { j: () => steering.jump(), f: act("fall"), g: act("get_up") }],
    ["H, B, X", "Hit the selection, throw a ball at it, blast it", { h: use("hit"), b: use("ball"), x: use("blast") }],
    ["T", "The next tool", { t: () => tools.chooseNext() }],
    ["Space", "Run or pause", { " ": press("run") }],
    [".", "One step", { ".": press("step") }],
    ["K, R", "Keep a snapshot, rewind to it", { k: press("snapshot"), r: press("rewind") }],
    [
      "[, ], Esc",
      "Select the one before, the next, nothing",
      { "[": () => outline.move(-1), "]": () => outline.move(1), escape: () => session.select(null) },
    ],
    [
      "1, 2, 3, 4",
      "Show the result, the target, the colliders, the balance",
      { 1: press("show-result"), 2: press("show-target"), 3: press("show-colliders"), 4: press("show-balance") },
    ],
    ["C, V", "Follow the selection, see all", { c: () => inspector.toggleFollow(), v: () => view.frameAll() }],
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
  const held = new Map();
  const steer = (runs) => {
    const sum = (axis) => Math.sign([...held.values()].reduce((total, way) => total + way[axis], 0));
    steering.hold(sum(0), sum(1), runs);
  };

  addEventListener("keydown", (event) => {
    const chord = event.metaKey || (event.ctrlKey && !event.getModifierState("AltGraph"));
    if (!event.key || chord || document.querySelector("dialog[open]") || belongsToControl(event)) return;
    const way = LETTERS[event.code] ?? (tools.tool === "go" && ARROWS[event.code]);
    const action = actions.get(event.key.toLowerCase());
    if (way || action) event.preventDefault();
    if (way) held.set(event.code, way);
    if (way || (event.key === "Shift" && held.size)) event.repeat || steer(event.shiftKey);
    else action?.();
  });
  addEventListener("keyup", (event) => {
    if (held.delete(event.code) || (event.key === "Shift" && held.size)) steer(event.shiftKey);
  });
  // A key that comes up elsewhere is never heard of.
  for (const type of ["blur", "pagehide"]) {
    addEventListener(type, () => {
      held.clear();
      steer(false);
    });
  }
  // After a click, Space should run or pause, and not press the same control again. This comes before the control's
  // own listener, so that a dialog which that opens gives the focus back to the view.
  const focusView = ({ detail, pointerType, target }) => {
    const isPressed = (detail || pointerType) && target.closest("button, [type=checkbox], [type=radio]");
    if (isPressed && !target.closest("dialog")) view.canvas.focus({ preventScroll: true, focusVisible: false });
  };
  addEventListener("click", focusView, { capture: true });

  byId("keys").append(
    ...[...MOUSE, ...shortcuts].flatMap(([keys, text]) => [element("dt", {}, keys), element("dd", {}, text)]),
  );
  byId("show-help").onclick = () => byId("help-dialog").showModal();
  for (const closer of document.querySelectorAll("[data-close]"))
    closer.onclick = () => closer.closest("dialog").close();
}

/** A closed menu keeps only the arrows. Enter opens it, and then it has all keys. */
function belongsToControl({ target, key }) {
  if (target.matches("input:not([type=range], [type=checkbox], [type=radio])")) return true;
  if (key === " ") return target.matches("button, [type=checkbox], [type=radio]");
  return key.startsWith("Arrow") && !target.matches("body, canvas");
}
