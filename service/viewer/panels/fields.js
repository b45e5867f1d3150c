// The rows of the inspector. Each has an `element`, and `show`s the server's value unless the user is changing it.
import { choose, element, setText } from "../dom.js";

const row = (label, ...controls) => element("label", { className: "row" }, element("span", {}, label), ...controls);

/** While one change is on its way, later ones wait, and only the last of them is sent. */
function latestOnly(send) {
  const sender = async (value) => {
    sender.next = { value };
    if (sender.busy) return;
    sender.busy = true;
    while (sender.next) {
      const { value: newest } = sender.next;
      sender.next = null;
      await send(newest);
    }
    sender.busy = false;
  };
  return sender;
}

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
      if (send.busy || input.matches(":active") || (fading && performance.now() - movedAt < 1000)) return;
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
  return { element: row(label, select), show: (value) => send.busy || choose(select, value) };
}

export function toggle(label, onChange) {
  const input = element("input", { type: "checkbox" });
  const send = latestOnly(onChange);
  input.onchange = () => send(input.checked);
  return {
    element: element("label", { className: "inline" }, input, label),
    show(value) {
      input.disabled = value === null;
      if (!send.busy) input.checked = value;
    },
  };
}

/** `onChange` gets all three numbers. */
export function vector(label, onChange) {
  const inputs = ["x", "y", "z"].map((axis) =>
    element("input", { type: "number", step: 0.1, "aria-label": `${label} ${axis}` }),
  );
  let values = [0, 0, 0];
  let typing = null;
  for (const [axis, input] of inputs.entries()) {
    input.oninput = () => (typing = input);
    input.onblur = () => (typing = null);
    input.onchange = async () => {
      if (Number.isFinite(input.valueAsNumber)) await onChange(values.with(axis, input.valueAsNumber));
      typing = null;
    };
  }
  return {
    element: row(label, ...inputs),
    show(now) {
      values = now;
      for (const [axis, input] of inputs.entries()) {
        const shown = String(Number(now[axis].toFixed(2)));
        if (input !== typing && input.value !== shown) input.value = shown;
      }
    },
  };
}

export const button = (text, title, onclick) => element("button", { title, onclick }, text);
export const buttons = (...children) => element("div", { className: "buttons" }, ...children);
export const note = () => element("p", { className: "note" });
export const rule = () => element("hr");
