"""The token, a server that goes away, and where three.js comes from."""

import pytest

from poseblend.service.api.viewer import THREE_CDN, find_three
from tests.support.browser import Viewer, expect
from tests.support.server import Server, World, wait_for

TOKEN = "open сезам&"


@pytest.fixture
def viewer(browser):
    """A page of its own, since these tests are about how it starts."""
    opened = Viewer(browser, device_scale_factor=0.5)
    yield opened
    opened.page.close()
    assert opened.errors == [] and opened.elsewhere == []


@pytest.fixture(scope="module")
def guarded(browser, tmp_path_factory):
    """It has a token, no worlds and no three.js of its own."""
    with Server(tmp_path_factory.mktemp("guarded"), token=TOKEN, three="cdn") as running:
        yield running


def test_without_three_js_the_page_says_what_to_do(guarded, viewer):
    viewer.page.route(f"{THREE_CDN}**", lambda route: route.abort())
    viewer.page.goto(guarded.address)
    expect(viewer.page.locator("#cover")).to_contain_text("could not be loaded")
    expect(viewer.page.locator("#cover")).to_contain_text("npm ci")
    viewer.page.close()
    assert viewer.elsewhere and all(url.startswith(THREE_CDN) for url in viewer.elsewhere)
    viewer.errors.clear()
    viewer.elsewhere.clear()


def test_from_the_cdn_it_asks_for_the_token_starts_a_world_and_outlasts_a_restart(guarded, viewer):
    def answer(route):
        path = find_three() / route.request.url.removeprefix(THREE_CDN)
        route.fulfill(path=path, content_type="text/javascript", headers={"Access-Control-Allow-Origin": "*"})

    page = viewer.page
    page.route(f"{THREE_CDN}**", answer)
    page.goto(guarded.address)
    token = page.get_by_label("Token", exact=True)
    token.fill("ひらけ")
    token.press("Enter")
    expect(page.locator("#token-dialog [role=alert]")).to_contain_text("not this server's token")
    assert "401" in viewer.errors.pop()
    token.fill(TOKEN)
    token.press("Enter")

    expect(page.locator("#hint")).to_contain_text("no world yet")
    page.get_by_role("button", name="Add mannequin").click()
    expect(page.locator("#inspector h3")).to_contain_text("mannequin")
    world = World(guarded, "playground")
    assert world("GET")["running"]
    viewer.drawn(world("POST", "/pause")["step"])
    assert viewer.errors == []

    guarded.flags = ("--port", guarded.address.rpartition(":")[2])
    guarded.stop()
    expect(page.locator("#connection")).to_contain_text("lost")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#notices")).to_contain_text("does not answer")
    guarded.start()
    expect(page.locator("#connection")).to_have_text("Connected")
    assert "does not answer" not in page.locator("#notices").inner_text()
    viewer.drawn(world.step(5)["step"])
    page.get_by_role("button", name="Fall").click()
    wait_for(lambda: world("GET", "/actors/mannequin")["state"] == "fallen")

    page.get_by_role("button", name="New world").click()
    page.get_by_label("Name of the world").fill("playground")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#world-dialog [role=alert]")).to_contain_text("Choose another name")
    page.get_by_label("Name of the world").fill("second")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#hint")).to_contain_text("empty")
    page.locator("#world").select_option("playground")
    expect(page.locator("#part-mannequin")).to_contain_text("fallen")

    assert all(url.startswith(THREE_CDN) for url in viewer.elsewhere)
    viewer.elsewhere.clear()
    # The browser itself logs each connection that failed, and each refusal.
    viewer.errors[:] = [each for each in viewer.errors if not each.startswith(("Failed to load", "WebSocket conn"))]
