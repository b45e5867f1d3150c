// Recording a take, and downloading it.
import { byId, element, setText } from "../dom.js";
import { attempt, complain, notify } from "../notices.js";

export function connectRecorder(session) {
  const button = byId("record");
  let state = { recording: false, frames: 0, seconds: 0 };
  let asking = false;

  function show(now) {
    state = now;
    button.classList.toggle("recording", state.recording);
    setText(button.querySelector("span"), state.recording ? `Stop ${state.seconds.toFixed(1)} s` : "Record");
    byId("download").disabled = !state.frames;
    byId("download").title = state.frames
      ? `${state.frames} frames, ${state.seconds.toFixed(1)} s`
      : "Record something first";
  }

  async function refresh() {
    const { stream } = session;
    const now = await session.call("GET", "/recording");
    if (stream === session.stream) show(now);
  }

  button.onclick = () =>
    attempt(async () => {
      await session.call("POST", state.recording ? "/recording/stop" : "/recording");
      await refresh();
      if (state.recording && !session.running) notify("Recording. Run or step the world to add frames.", 3);
    });

  byId("download").onclick = () =>
    attempt(async () => {
      const format = byId("take-format").value;
      const chosen = session.selected?.actor ? session.selected : session.actors.length === 1 && session.actors[0];
      const actor = ["bvh", "vrma"].includes(format) ? chosen : null;
      if (actor === false) return complain(`A .${format} holds one character. Select it, and download again.`);
      const take = await session.call(
        "GET",
        `/recording/take?${new URLSearchParams({ format, ...(actor && { actor: actor.id }) })}`,
      );
      const href = URL.createObjectURL(take);
      element("a", { href, download: `${actor?.id ?? session.id}-take.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });

  session.on("opened", () => show({ recording: false, frames: 0, seconds: 0 }));
  session.on("open", () => attempt(refresh));
  session.on("poses", () => {
    if (!state.recording || asking) return;
    asking = true;
    setTimeout(() => {
      asking = false;
      if (session.id !== null) refresh().catch(() => {});
    }, 200);
  });
}
