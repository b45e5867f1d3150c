// Recording a take, and downloading it. The take is the server's, and other clients can start and stop it too.
import { SCENE_TAKE } from "../casting.js";
import { byId, element, setText } from "../dom.js";
import { readable } from "../names.js";
import { ask, attempt, notify } from "../notices.js";
import { sleep } from "../sending.js";

const NOTHING = { recording: false, frames: 0, seconds: 0 };
const READ_EVERY = { recording: 250, idle: 1000 }; // Milliseconds.
const ONE_CHARACTER = ["bvh", "vrma"];
const ENDINGS = {
  seconds: "The recording has reached the length that it was started with",
  max_recording_bytes: "The recording has reached the largest size that this server keeps",
  request: "The recording was stopped from elsewhere",
};

export function connectRecorder(session) {
  const [button, dialog, subject, format] = ["record", "take-dialog", "take-of", "take-format"].map(byId);
  const problem = dialog.querySelector(".problem");
  let state = NOTHING;
  let changes = 0; // Counts this page's own, since a read that began before one is out of date.
  let busy = false;
  const length = () => `${state.seconds.toFixed(1)} s`;

  function show(now) {
    state = now;
    button.classList.toggle("recording", state.recording);
    setText(button.querySelector("span"), state.recording ? `Stop ${length()}` : "Record");
    setText(byId("download"), state.frames && !state.recording ? `Download ${length()}` : "Download");
    byId("download").disabled = !state.frames;
    byId("download").title = state.frames ? `The take has ${state.frames} frames` : "Record something first";
  }

  async function refresh() {
    const [{ stream }, before] = [session, changes];
    const now = await session.call("GET", "/recording");
    if (stream !== session.stream || before !== changes) return;
    const ending = state.recording && ENDINGS[now.stopped_by];
    show(now);
    if (ending) notify(`${ending}, at ${length()}. Press Download to keep it.`, 15);
  }

  async function change(method, path) {
    changes++;
    const now = await session.call(method, path).finally(() => changes++);
    show(now ?? NOTHING);
  }

  async function start() {
    await refresh();
    if (state.recording) return notify("This world is being recorded already.", 4);
    if (state.frames > 1) {
      const text = "A world keeps one take, so recording again replaces it.";
      const choice = await ask(`Replace the take of ${length()}?`, text, "Download it", "Replace");
      if (choice === "Download it") offer();
      if (choice !== "Replace") return;
    }
    await change("POST", "/recording");
    if (!session.running) notify("Recording. Press Run or Step to add frames.", 3);
  }

  function offer() {
    const ids = session.actors.map(({ id }) => id);
    subject.replaceChildren(...ids.map((id) => new Option(readable(id), id)), new Option("The whole scene", ""));
    subject.value = session.selected?.actor ? session.selected.id : (ids[0] ?? "");
    subject.onchange();
    problem.textContent = "";
    dialog.showModal();
  }

  async function download() {
    const which = subject.value ? { actor: subject.value } : { name: SCENE_TAKE };
    const take = await session.call(
      "GET",
      `/recording/take?${new URLSearchParams({ format: format.value, ...which })}`,
    );
    const href = URL.createObjectURL(take);
    element("a", { href, download: `${readable(subject.value || session.id)}-take.${format.value}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    dialog.close();
  }

  button.onclick = async () => {
    if (busy) return;
    busy = true;
    await attempt(state.recording ? () => change("POST", "/recording/stop") : start).finally(() => (busy = false));
  };
  byId("download").onclick = offer;
  subject.onchange = () => {
    for (const option of format.options) option.disabled = !subject.value && ONE_CHARACTER.includes(option.value);
    if (format.selectedOptions[0].disabled) format.value = "glb";
  };
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    attempt(download, problem).finally(() => (event.submitter.disabled = false));
  };
  byId("discard-take").onclick = async () => {
    if (!(await ask(`Discard the take of ${length()}?`, "It cannot be downloaded afterwards.", "Discard"))) return;
    dialog.close();
    attempt(() => change("DELETE", "/recording"));
  };

  session.on("opened", () => show(NOTHING));
  session.on("open", () => attempt(refresh));
  (async () => {
    for (;;) {
      await sleep(state.recording ? READ_EVERY.recording : READ_EVERY.idle);
      if (session.connected && !document.hidden) await refresh().catch(() => {}); // The stream tells of a lost server.
    }
  })();
}
