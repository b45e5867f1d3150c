import json

import pytest

from poseblend import PoseblendError
from poseblend.service.api.viewer import THREE_VERSION, find_three
from tests.support.rigs import ROOT
from tests.support.server import problem


def test_the_cdn_has_the_version_that_is_pinned():
    assert json.loads((ROOT / "package.json").read_text())["dependencies"]["three"] == THREE_VERSION


def test_a_folder_that_does_not_hold_three_js_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setenv("POSEBLEND_THREE", str(tmp_path))
    with pytest.raises(PoseblendError, match=r"POSEBLEND_THREE.*npm install"):
        find_three()


def test_only_the_viewers_own_files_are_served(server):
    assert server.client.get("/viewer/client.js").headers["content-type"].startswith("text/javascript")
    for name in ("%2e%2e/settings.py", "three/%2e%2e/%2e%2e/package.json", "view", "%00"):
        problem(server.client.get(f"/viewer/{name}"), 404)
