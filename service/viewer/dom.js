// Building the page. Strings only ever become text nodes, so a name from a file cannot become markup.

export const byId = (id) => document.getElementById(id);

/** `properties` are set on the element, apart from those with a dash, which are attributes. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

/** Leaves the text alone if it is the same, so that a selection in it lasts. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Shows a value, adding it to the options if they lack it. */
export function choose(select, value, label = String(value)) {
  if (![...select.options].some((option) => option.value === String(value))) select.add(new Option(label, value));
  if (select.value !== String(value)) select.value = value;
}

const STATE_COLOURS = { animated: "animation", reacting: "blended", fallen: "physics", getting_up: "kinematic" };

/** Shows a character's state, or another node's authority. */
export function setBadge(badge, part) {
  const word = part.actor?.state ?? part.authority;
  badge.style.setProperty("--colour", `var(--${STATE_COLOURS[word] ?? word})`);
  setText(badge, word.replace("_", " "));
  return badge;
}

export const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
