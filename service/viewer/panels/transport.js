// Time: running, pausing, stepping, slow motion, snapshots and rewinding.
import { byId, choose, setText } from "../dom.js";
import { attempt, notify } from "../notices.js";

export function connectTransport(session) {
  const [speed, snapshots] = [byId("speed"), byId("snapshots")];
  const run = () => session.call("POST", "/run", { time_scale: Number(speed.value) });

  byId("run").onclick = () => attempt(() => (session.running ? session.call("POST", "/pause") : run()));
  speed.onchange = () => session.running && attempt(run);
  byId("step").onclick = () =>
    attempt(async () => {
      if (session.running) await session.call("POST", "/pause");
      await session.stream.send({ type: "step" });
    });
  byId("snapshot").onclick = () =>
    attempt(async () => {
      const { id, step } = await session.call("POST", "/snapshots");
      await listSnapshots(id);
      notify(`Saved step ${step}. Rewind comes back here.`, 3);
    });
  byId("rewind").onclick = () => attempt(() => session.call("POST", "/restore", { snapshot: snapshots.value }));
  snapshots.onfocus = () => listSnapshots().catch(() => {}); // Another client may have taken one.

  async function listSnapshots(chosen) {
    const { id, stream, client } = session;
    const items = await client.list(`/v1/worlds/${id}/snapshots`);
    if (stream === session.stream) showSnapshots(items, chosen ?? snapshots.value);
  }

  function showSnapshots(items, chosen) {
    const label = ({ id, step }) =>
      /^snapshot-/.test(id) ? `at ${(step * session.stream.world.dt).toFixed(2)} s` : id;
    const options = items.length ? items.map((item) => new Option(label(item), item.id)) : [new Option("none yet", "")];
    const values = (list) => [...list].map((option) => option.value).join();
    if (!snapshots.length || values(options) !== values(snapshots.options)) snapshots.replaceChildren(...options);
    snapshots.value = items.some((item) => item.id === chosen) ? chosen : options.at(-1).value;
    byId("rewind").disabled = snapshots.disabled = !items.length;
  }

  session.on("opened", () => {
    showSnapshots([]);
    setText(byId("clock"), "");
  });
  session.on("open", () => attempt(() => listSnapshots()));
  session.on("world", ({ running, time_scale: scale }) => {
    byId("run")
      .querySelector("use")
      .setAttribute("href", running ? "#icon-pause" : "#icon-run");
    setText(byId("run").querySelector("span"), running ? "Pause" : "Run");
    if (running) choose(speed, scale, `${scale}×`);
  });
  session.on("poses", ({ time, step }) => setText(byId("clock"), `${time.toFixed(2)} s · step ${step}`));
}
