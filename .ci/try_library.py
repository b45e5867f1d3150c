"""Runs and type-checks the README's example as part of a game whose modules have the names of poseblend's folders.

Run it with the Python that has poseblend installed. Give it the README and a mypy.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

OWN_MODULES = ("scene", "physics", "service", "commands", "baking")

readme, mypy = sys.argv[1:]
example = re.findall(r"^```python\n(.*?)^```", Path(readme).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)[0]
# The checkout's own mypy reads this Python's packages, with no plugin and no settings.
check = [mypy, "--strict", "--config-file=", "--python-executable", sys.executable]

with tempfile.TemporaryDirectory() as folder:
    game = Path(folder)
    for name in OWN_MODULES:
        (game / f"{name}.py").write_text('OWNER = "game"\n')
    imports = "".join(f'import {name}\nassert {name}.OWNER == "game"\n' for name in OWN_MODULES)
    (game / "main.py").write_text(imports + example, encoding="utf-8")
    (game / "misspelt.py").write_text(example.replace(".add_actor(", ".add_acter("), encoding="utf-8")

    said = subprocess.check_output([sys.executable, "main.py"], cwd=game, text=True)
    assert re.search("hit.*fell.*settled.*got_up", said, re.DOTALL), said
    subprocess.run([*check, "main.py"], cwd=game, check=True)
    refused = subprocess.run([*check, "misspelt.py"], cwd=game, text=True, stdout=subprocess.PIPE)
    assert refused.returncode == 1 and '"PhysicsWorld" has no attribute "add_acter"' in refused.stdout, refused.stdout
print("The README's example runs beside a game's own modules. mypy passes it, and catches a misspelt method.")
