// Puts the viewer together.
import { getAccess } from "./access.js";
import { Casting } from "./casting.js";
import { Client } from "poseblend";
import { byId } from "./dom.js";
import { connectKeys } from "./keys.js";
import { connectEventLog } from "./panels/event_log.js";
import { Inspector } from "./panels/inspector.js";
import { connectOutline } from "./panels/outline.js";
import { connectRecorder } from "./panels/recorder.js";
import { connectTransport } from "./panels/transport.js";
import { Worlds } from "./panels/worlds.js";
import { Session } from "./session.js";
import { Tools } from "./tools.js";
import { View } from "./view/view.js";

export const CONTEXT = { antialias: true, alpha: false };

export async function start() {
  const client = new Client(new URL(".", location.href).href);
  await getAccess(client);
  const session = new Session(client);
  const view = new View(byId("view"), session);
  const worlds = new Worlds(session);
  const tools = new Tools(view);
  new Casting(view, worlds);
  connectTransport(session);
  connectRecorder(session);
  connectEventLog(session);
  connectKeys({ session, view, tools, outline: connectOutline(session), inspector: new Inspector(view) });
  byId("see-all").onclick = () => view.frameAll();
  window.viewer = { client, session, view }; // For the browser's console, and for scripts.
  await worlds.openFirst();
}
