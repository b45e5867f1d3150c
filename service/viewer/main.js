// Puts the viewer together.
import { Client } from "poseblend";
import { getAccess } from "./access.js";
import { Casting } from "./casting.js";
import { Clips } from "./clips.js";
import { byId } from "./dom.js";
import { connectDrops } from "./drops.js";
import { connectKeys } from "./keys.js";
import { connectEventLog } from "./panels/event_log.js";
import { Inspector } from "./panels/inspector.js";
import { connectOutline } from "./panels/outline.js";
import { connectRecorder } from "./panels/recorder.js";
import { connectSnapshots } from "./panels/snapshots.js";
import { connectTransport } from "./panels/transport.js";
import { Worlds } from "./panels/worlds.js";
import { Session } from "./session.js";
import { Steering } from "./tools/steering.js";
import { Tools } from "./tools/tools.js";
import { View } from "./view/view.js";

export const CONTEXT = { antialias: true, alpha: false };

export async function start() {
  const client = new Client(new URL(".", location.href).href);
  await getAccess(client);
  const session = new Session(client);
  const view = new View(byId("view"), session);
  const worlds = new Worlds(session);
  const steering = new Steering(view);
  const tools = new Tools(view, steering);
  const clips = new Clips(session, steering);
  connectDrops(view, new Casting(view, worlds), clips);
  connectTransport(session);
  connectSnapshots(session);
  connectRecorder(session);
  connectEventLog(session);
  const inspector = new Inspector(view, { clips, steering });
  connectKeys({ session, view, tools, steering, outline: connectOutline(session), inspector });
  byId("see-all").onclick = () => view.frameAll();
  window.viewer = { client, session, view }; // For the browser's console, and for scripts.
  await worlds.openFirst();
}
