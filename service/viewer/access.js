// Getting in: waiting for the server to start, and asking for its token.
import { byId } from "./dom.js";
import { attempt, showCover } from "./notices.js";

const KEY = "poseblend-token";

export async function getAccess(client) {
  while (
    !(await client.call("GET", "/healthz").catch((problem) => showCover("Waiting for the server…", problem.message)))
  ) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  showCover(null);
  if (document.documentElement.dataset.needsToken !== "true") return;
  client.token = sessionStorage.getItem(KEY);
  if (!client.token || !(await tryToken(client).catch(() => false))) await askForToken(client);
}

/** Resolves once the server has accepted one. */
export function askForToken(client) {
  const dialog = byId("token-dialog");
  const form = dialog.querySelector("form");
  dialog.showModal();
  dialog.onclose = () => dialog.showModal(); // Nothing works without it.
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      client.token = byId("token").value.trim();
      if (!(await attempt(() => tryToken(client), form.querySelector(".problem")))) return byId("token").select();
      sessionStorage.setItem(KEY, client.token);
      dialog.onclose = null;
      dialog.close();
      form.reset();
      resolve();
    };
  });
}

async function tryToken(client) {
  try {
    return await client.call("GET", "/v1/worlds?limit=1");
  } catch (problem) {
    if (problem.status === 401) problem.message = "That is not this server's token. Check it, and try again.";
    throw problem;
  }
}
