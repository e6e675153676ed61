"""Prints the dependencies, and the extra for Parquet, each pinned at the oldest version that pyproject.toml admits."""

import re
import tomllib
from pathlib import Path


def pinned(requirement: str) -> str:
    """The requirement with its lower bound as its only version."""
    bound = re.fullmatch(r"([\w.\[\]-]+)>=([\d.]+)(,<[\d.]+)?", requirement)
    if bound is None:
        raise ValueError(f"{requirement!r} needs a lower bound, as in name>=1.2")
    return f"{bound[1]}=={bound[2]}"


if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    print(*map(pinned, project["dependencies"] + project["optional-dependencies"]["parquet"]), sep="\n")
