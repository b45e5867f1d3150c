// The rows of the inspector. Each has an `element`, and `show`s the server's value unless the user is changing it.
import { choose, element, setText } from "../dom.js";
import { latestOnly } from "../sending.js";

const SETTLING = 1000; // Milliseconds after a change in which the server may still be fading to it.

const row = (label, ...controls) => element("label", { className: "row" }, element("span", {}, label), ...controls);

export function slider(label, title, onChange, { min = 0, max = 1, step = 0.01 } = {}) {
  const input = element("input", { type: "range", min, max, step, "aria-label": label });
  const output = element("output");
  const send = latestOnly(onChange);
  let movedAt = -Infinity;
  input.oninput = () => {
    movedAt = performance.now();
    setText(output, input.valueAsNumber.toFixed(2));
    send(input.valueAsNumber);
  };
  return {
    element: Object.assign(row(label, input, output), { title }),
    /** Null disables it. */
    show(value, fading = false) {
      input.disabled = value === null;
      if (send.busy || input.matches(":active") || (fading && performance.now() - movedAt < SETTLING)) return;
      input.value = value ?? 0;
      setText(output, value?.toFixed(2) ?? "–");
    },
  };
}

/** `options` are values, or pairs of a value and its text. */
export function menu(label, options, onChange) {
  const choices = options.map((each) => (Array.isArray(each) ? new Option(each[1], each[0]) : new Option(each, each)));
  const select = element("select", { "aria-label": label }, ...choices);
  const send = latestOnly(onChange);
  select.onchange = () => send(select.value);
  return { element: row(label, select), select, show: (value) => send.busy || choose(select, value) };
}

export function toggle(label, title, onChange) {
  const input = element("input", { type: "checkbox" });
  const send = latestOnly(onChange);
  input.onchange = () => send(input.checked);
  return {
    element: element("label", { className: "inline", title }, input, label),
    show(value) {
      input.disabled = value === null;
      if (!send.busy) input.checked = value;
    },
  };
}

/** `onChange` gets all three numbers. While the user is in one, all three stay as they are shown or were typed. */
export function vector(label, onChange) {
  const inputs = ["x", "y", "z"].map((axis) =>
    element("input", { type: "number", step: "any", "aria-label": `${label} ${axis}` }),
  );
  let values = [0, 0, 0];
  let changedAt = -Infinity;
  let unshown = null; // The timer for a value that came while they stayed.
  const send = latestOnly(async (typed) => {
    await onChange(typed);
    changedAt = performance.now();
  });
  for (const [axis, input] of inputs.entries()) {
    input.onfocus = () => input.select();
    input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur());
    input.onchange = () =>
      Number.isFinite(input.valueAsNumber) && send((values = values.with(axis, input.valueAsNumber)));
  }
  function show(now) {
    clearTimeout(unshown);
    if (inputs.includes(document.activeElement) || send.busy || performance.now() - changedAt < SETTLING) {
      unshown = setTimeout(() => show(now), SETTLING / 4);
      return;
    }
    values = now;
    for (const [axis, input] of inputs.entries()) input.value = Number(now[axis].toFixed(3));
  }
  return { element: row(label, ...inputs), show };
}

export const toggles = (label, ...all) =>
  element("div", { className: "toggles", role: "group", "aria-label": label }, ...all.map((each) => each.element));
export const button = (text, title, onclick) => element("button", { title, onclick }, text);
export const buttons = (...children) => element("div", { className: "buttons" }, ...children);
export const note = () => element("p", { className: "note" });
export const rule = () => element("hr");
