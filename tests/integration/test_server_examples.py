import json
import shutil
import subprocess
import sys

import pytest

from tests.support.rigs import ROOT, require


def test_the_curl_example_lets_a_crate_go_and_fades_it_back(server):
    require(shutil.which("curl"), "curl")
    output = subprocess.run(
        ["bash", ROOT / "examples" / "blend.sh", server.address], capture_output=True, text=True, check=True
    ).stdout
    heights = [json.loads(line.rpartition(":")[2])[1] for line in output.splitlines()]
    assert heights == pytest.approx([1.5, 1.5 + 2**2 / (2 * 9.81), 0.5, 1.5, 2.5], abs=0.03)


def test_the_stream_example_sees_a_recovery(server):
    run = subprocess.run(
        [sys.executable, ROOT / "examples" / "live.py", server.address],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    assert "the head is at" in run.stdout and run.stdout.endswith("recovered\n")
