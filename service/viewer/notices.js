// Messages for the user, and questions.
import { Problem } from "poseblend";
import { byId, element } from "./dom.js";
import { explain } from "./messages.js";
import { readable } from "./names.js";

const MOST_NOTICES = 3;

/** Gives the notice, to remove. It goes by itself after `seconds`, unless that is null. */
export function notify(text, seconds = 5, className = "") {
  const [list, shown] = [byId("notices"), readable(text)];
  [...list.children].find((each) => each.firstChild.textContent === shown)?.remove();
  const notice = element("div", { className }, element("span", {}, shown));
  list.append(notice);
  if (list.children.length > MOST_NOTICES)
    (list.querySelector(":scope > :not(.problem, :last-child)") ?? list.firstChild).remove();
  if (seconds !== null) setTimeout(() => notice.remove(), 1000 * seconds);
  return notice;
}

/** `code` is that of the refusal, if it is one. */
export function complain(text, code = "") {
  const notice = Object.assign(notify(text, 20, "problem"), { role: "alert" });
  notice.dataset.code = code;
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
    if (!place) return complain(explain(error), error.code);
    place.textContent = explain(error);
    place.dataset.code = error.code;
  }
}

/** Takes back every complaint that the server does not answer. */
export function serverIsBack() {
  for (const stale of document.querySelectorAll('[data-code="unreachable"]')) {
    if (stale.parentNode === byId("notices")) stale.remove();
    else stale.textContent = "";
  }
}

export function remindIfPaused(session) {
  if (!session.running) notify("The world is paused. Press Run or Step to see what happens.", 3);
}

/** Asks before something is lost. Gives the choice that was pressed, or null for Cancel. The last is the one that loses it. */
export function ask(title, text, ...choices) {
  const dialog = byId("question-dialog");
  dialog.querySelector("h2").textContent = readable(title);
  dialog.querySelector("p").textContent = text;
  const buttons = choices.map((value) => element("button", { value }, value));
  buttons.at(-1).className = "danger";
  dialog.querySelector(".buttons").replaceChildren(element("button", { value: "" }, "Cancel"), ...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue || null)));
}

/** Hides the whole page behind a message. A null title shows the page again. */
export function showCover(title, text = "") {
  const cover = byId("cover");
  cover.hidden = title === null;
  cover.querySelector("h2").textContent = title;
  cover.querySelector("p").textContent = text;
}
