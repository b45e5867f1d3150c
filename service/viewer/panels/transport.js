// Time: running, pausing, stepping and slow motion.
import { byId, choose, setText } from "../dom.js";
import { attempt } from "../notices.js";

export function connectTransport(session) {
  const speed = byId("speed");
  const run = () => session.call("POST", "/run", { time_scale: Number(speed.value) });

  byId("run").onclick = () => attempt(() => (session.running ? session.call("POST", "/pause") : run()));
  speed.onchange = () => session.running && attempt(run);
  byId("step").onclick = () =>
    attempt(async () => {
      if (session.running) await session.call("POST", "/pause");
      await session.stream.send({ type: "step" });
    });

  session.on("opened", () => setText(byId("clock"), ""));
  session.on("world", ({ running, time_scale: scale }) => {
    byId("run")
      .querySelector("use")
      .setAttribute("href", running ? "#icon-pause" : "#icon-run");
    setText(byId("run").querySelector("span"), running ? "Pause" : "Run");
    if (running) choose(speed, scale, `${scale}×`);
  });
  session.on("poses", ({ time, step }) => setText(byId("clock"), `${time.toFixed(2)} s · step ${step}`));
}
