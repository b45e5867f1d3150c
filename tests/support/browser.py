"""The viewer in a real browser."""

import base64
import contextlib
import hashlib
import math
import shutil
from urllib.parse import urlsplit

# WebGL in software, and none of the browser's own traffic.
_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PATIENCE = 120_000  # Milliseconds.
# From the matrices that went to the graphics card: a skin's bones, or the instances of a bare skeleton's pieces.
_DRAWN_PLACES = """id => {
    const { look } = viewer.view.figures.get(id);
    if (look.result) {
        const { bones } = look.result.meshes.find((mesh) => mesh.skeleton).skeleton;
        return bones.map((bone) => [bone.userData.node, bone.matrixWorld.elements.slice(12, 15)]);
    }
    return look.pieces.map(({ node, solid }) => {
        const start = 16 * solid.owners.indexOf(`${id}.${node}`);
        return [node, [...solid.mesh.instanceMatrix.array.slice(start + 12, start + 15)]];
    });
}"""


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def expect(locator):
    from playwright import sync_api  # Not at the top, so that tests can skip without it.

    sync_api.expect.set_options(timeout=_PATIENCE)
    return sync_api.expect(locator)


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)
        with contextlib.closing(browser):
            yield browser


class Viewer:
    """One page. `errors` has what its console showed as one, and any request that it made to another host."""

    def __init__(self, browser, width=1000, height=700, **options):
        self.page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(_PATIENCE)
        self.errors, self.elsewhere = [], []
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", self._note)

    def _note(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.elsewhere.append(request.url)

    def open(self, server, world=""):
        """A page that is open on that server goes to the world without loading again."""
        self.page.goto(f"{server.address}/#{world}")
        self.until("world => !world || window.viewer?.session.id === world", world)
        return self.drawn()

    def reset(self):
        """Puts the controls as they are on a new page."""
        self.page.evaluate(
            """() => {
                for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
                for (const box of document.querySelectorAll(".floating [type=checkbox], .floating [checked]"))
                    if (box.checked !== box.defaultChecked) box.click();
                document.getElementById("notices").replaceChildren();
                document.getElementById("speed").value = "1";
                document.activeElement.blur();
            }"""
        )

    def until(self, expression, argument=None):
        self.page.wait_for_function(expression, arg=argument, polling=25)

    def drawn(self, step=None):
        """Waits until everything has loaded and the picture is up to date, at `step` if that is given."""
        self.until(
            """step => window.viewer?.view.loaded && !viewer.view.stale
                && (step === null || (viewer.view.moment.step === step && !viewer.session.running))""",
            step,
        )
        return self

    def picture(self):
        """A hash of the view's pixels, without what floats over it."""
        data = self.page.evaluate(
            """() => {
                const { stage, orbit, canvas } = viewer.view;
                stage.render(orbit.camera, orbit.focus);  // A canvas can be read only in the task that drew it.
                return canvas.toDataURL();
            }"""
        )
        return hashlib.sha256(data.encode()).hexdigest()

    def drop(self, files, at=None):
        """Drags files, given as their bytes by name, onto the page, or onto a point in the world."""
        transfer = self.page.evaluate_handle(
            """files => {
                const transfer = new DataTransfer();
                for (const [name, text] of files) {
                    transfer.items.add(new File([Uint8Array.from(atob(text), (each) => each.charCodeAt(0))], name));
                }
                return transfer;
            }""",
            [[name, base64.b64encode(data).decode()] for name, data in files.items()],
        )
        place = {} if at is None else dict(zip(("clientX", "clientY"), self.place_of(at), strict=True))
        for kind in ("dragenter", "dragover", "drop"):
            self.page.dispatch_event("#view" if place else "body", kind, {"dataTransfer": transfer, **place})

    def place_of(self, point):
        """Where a point in the world is on the page."""
        return self.page.evaluate(
            """point => {
                const { view } = viewer, { left, top } = view.canvas.getBoundingClientRect();
                const { x, y } = view.project(view.orbit.focus.clone().fromArray(point));
                return [left + x, top + y];
            }""",
            list(point),
        )

    def click_at(self, point):
        self.page.mouse.click(*self.place_of(point))

    def look_at(self, point, distance, direction=(0, 0.25, 1)):
        self.page.evaluate(
            """([point, distance, direction]) => {
                const vector = (numbers) => viewer.view.orbit.focus.clone().fromArray(numbers);
                viewer.view.follow(null);
                viewer.view.orbit.lookAt(vector(point), distance, vector(direction));
            }""",
            [list(point), distance, list(direction)],
        )
        return self.drawn()

    def select(self, name):
        self.page.locator("#outline").get_by_text(name, exact=True).click()
        self.page.locator("#inspector h3").get_by_text(name, exact=True).wait_for()

    def choose_tool(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def answer(self, choice):
        """To the question that the page asks."""
        self.page.locator("#question-dialog").get_by_role("button", name=choice, exact=True).click()

    def bone_error(self, world, actor):
        """Metres from the API's bones to the drawn ones, at most. The world must be paused."""
        self.drawn(world("GET")["step"])
        bones = {each["index"]: each["position"] for each in world("GET", f"/actors/{actor}")["bones"]}
        drawn = self.page.evaluate(_DRAWN_PLACES, actor)
        assert len(drawn) >= 10
        return max(math.dist(bones[index], place) for index, place in drawn)
