"""Run the benchmarks, each in a process of its own."""

import argparse
import subprocess
import sys

NAMES = (
    "simulated",
    "staggering",
    "heaps",
    "undisturbed",
    "crowd",
    "steering",
    "blended_spheres",
    "tunnelling",
    "skeletons",
    "retargeting",
    "stepping",
    "falling",
    "getting_up",
    "stairs",
    "stored_step",
    "streaming",
    "stream_bytes",
    "batch",
    "growth",
    "starting",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"by default all: {', '.join(NAMES)}")
parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of the work")
arguments = parser.parse_args()
for name in arguments.names or NAMES:
    if name not in NAMES:
        parser.error(f"there is no benchmark {name!r}; choose from {', '.join(NAMES)}")
    subprocess.run([sys.executable, "-c", f"from benchmarks.{name} import main; main({arguments.scale})"], check=True)
