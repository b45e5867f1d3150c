// Messages for the user.
import { Problem } from "poseblend";
import { byId, element } from "./dom.js";

/** Gives the notice, to remove. It goes by itself after `seconds`, unless that is null. */
export function notify(text, seconds = 5, className = "") {
  const list = byId("notices");
  [...list.children].find((each) => each.firstChild.textContent === text)?.remove();
  const notice = element("div", { className }, element("span", {}, text));
  list.append(notice);
  if (list.children.length > 4) list.firstChild.remove();
  if (seconds !== null) setTimeout(() => notice.remove(), 1000 * seconds);
  return notice;
}

export function complain(text) {
  const notice = notify(text, 20, "problem");
  notice.role = "alert";
  notice.append(element("button", { "aria-label": "Dismiss", onclick: () => notice.remove() }, "✕"));
}

/** Runs an action, and shows the server's refusal: in `place` if there is one, and else over the view. */
export async function attempt(action, place = null) {
  try {
    const result = await action();
    if (place) place.textContent = "";
    return result;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (place) place.textContent = error.message;
    else complain(error.message);
  }
}

/** Hides the whole page behind a message. A null title shows the page again. */
export function showCover(title, text = "") {
  const cover = byId("cover");
  cover.hidden = title === null;
  cover.querySelector("h2").textContent = title;
  cover.querySelector("p").textContent = text;
}
