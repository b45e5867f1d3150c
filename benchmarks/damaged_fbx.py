"""Damaged copies of FBX files are uploaded to a server, and its answers counted. Give it a count, then the files."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.servers import poseblend_server

_ODD_NUMBERS = ["0", "-1", "1e30", "1e-30", "1e999", "nan", "2147483647", "99999999999999999", "1001", ""]
_HEADER_BYTES = 30  # Left alone, so that the file is still taken for FBX.


def damaged(data: bytes, random: np.random.Generator) -> bytes:
    """Cut short, with a piece missing, with some bytes changed, or for ASCII with a number changed."""
    at, kind = random.integers(_HEADER_BYTES, len(data)), random.integers(4)
    if kind < 2:
        return data[:at] + (data[at + random.integers(1, 200) :] if kind else b"")
    changed = bytearray(data)
    if kind == 2 or data.startswith(b"Kaydara"):
        for place in random.integers(_HEADER_BYTES, len(data), size=random.integers(1, 6)):
            changed[place] = random.choice([0, 1, 127, 128, 255, random.integers(256)])
    else:
        numbers = list(re.finditer(rb"-?\d[\d.]*", data))
        changed[slice(*numbers[random.integers(len(numbers))].span())] = random.choice(_ODD_NUMBERS).encode()
    return bytes(changed)


def main(count: int, paths: list[str]) -> None:
    random, files, answers = np.random.default_rng(0), [Path(path).read_bytes() for path in paths], Counter[str]()
    with poseblend_server("--workers", "1") as connection:
        for number in range(count):
            connection.request("POST", "/v1/assets", damaged(files[number % len(files)], random))
            response = connection.getresponse()
            detail = re.sub(r"^(.*: )'.*' has", r"\1a part has", json.loads(response.read()).get("detail", "read"))
            answers[f"{response.status} {detail}"] += 1
    for answer, times in answers.most_common():
        print(f"{times:6} {answer}")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
