"""Checks that each wheel holds the package and nothing else. Give it a checkout, and then the wheels."""

import subprocess
import sys
import zipfile

FOLDERS = ("scene", "physics", "commands", "baking", "service", "web")

checkout, *wheels = sys.argv[1:]
sources = subprocess.check_output(["git", "-C", checkout, "ls-files", *FOLDERS], text=True).splitlines()
expected = {f"poseblend/{name}" for name in (*sources, "__init__.py", "__init__.pyi", "__main__.py", "py.typed")}
expected.remove("poseblend/service/viewer/client.js")  # A link to the one in web/.
for wheel in wheels:
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if not name.split("/")[0].endswith(".dist-info")}
    kernels = {name for name in held if name.startswith("poseblend/.kernels/")}
    assert any(name.endswith("/full") for name in kernels), f"{wheel} lacks the compiled kernels"
    held -= kernels
    assert held == expected, f"{wheel} lacks {sorted(expected - held)}, and should not have {sorted(held - expected)}"
    print(f"{wheel} holds the package's {len(held)} files and its kernels, and no others.")
