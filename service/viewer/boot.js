// Loads the rest, and says what to do if that cannot be done. It must not need three.js itself.
import { showCover } from "./notices.js";

const version = document.documentElement.dataset.threeVersion;

function explainMissingThree(title) {
  showCover(
    title,
    `The viewer draws with three.js ${version}, which comes from a CDN unless the server has a copy.

    To work offline, run "npm ci" in the poseblend checkout and start the server again. Without a checkout, run ` +
      `"npm install three@${version}" anywhere, and set POSEBLEND_THREE to the folder node_modules/three that it makes.

    The API works without it, and is described at /docs.`,
  );
}

async function boot() {
  // A firewall may drop the request without refusing it.
  const patience = setTimeout(() => explainMissingThree("Still waiting for three.js…"), 8000);
  const main = await import("./main.js").catch(() => null);
  clearTimeout(patience);
  if (!main) return explainMissingThree("three.js could not be loaded");
  if (!("WebGL2RenderingContext" in window) || !document.getElementById("view").getContext("webgl2", main.CONTEXT)) {
    return showCover("This browser has no WebGL 2", "Turn on graphics acceleration in its settings, or use another.");
  }
  await main.start();
}

boot().catch((error) => {
  showCover("The viewer could not start", error.message);
  throw error;
});
