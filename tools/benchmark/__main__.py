"""Run us and the peers side by side, and print the results as Markdown."""

import argparse
import json
import os
import pkgutil
import platform
import shutil
import tempfile
import time
import traceback
from importlib import import_module
from importlib.metadata import version
from inspect import getdoc
from pathlib import Path
from typing import Any

from tools.benchmark import measurements
from tools.benchmark.bench import MEASUREMENTS, Bench, Measurement
from tools.benchmark.rows import markdown

DOCS = Path(__file__).parents[2] / "docs"


def main() -> int:
    for module in pkgutil.iter_modules(measurements.__path__):
        import_module(f"{measurements.__name__}.{module.name}")
    arguments = parse_arguments()
    arguments.results.mkdir(parents=True, exist_ok=True)
    machine = describe_machine()
    print(machine)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.data, arguments.results, Path(scratch), arguments.fresh)
        results = {name: measure(bench, name) for name in arguments.names or MEASUREMENTS}
    if bench.reused:
        print(f"\n{len(bench.reused)} of the peers' results are from an earlier run; --fresh measures them again.")
    path = bench.folder / time.strftime("results-%Y%m%d-%H%M%S.json")
    path.write_text(json.dumps({"machine": machine, "reused": bench.reused, "results": results}, indent=1))
    print(f"\nSaved to {path}")
    if arguments.publish:
        publish(bench.folder, machine)
    return any("error" in result for result in results.values())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.benchmark",
        description=__doc__,
        epilog="measurements:\n" + "\n".join(f"  {name:24}{_first_line(run)}" for name, run in MEASUREMENTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="measurements to run (default: all)")
    parser.add_argument("--data", type=Path, default=os.environ.get("TAGGER_DATA"), help="default: $TAGGER_DATA")
    parser.add_argument("--results", type=Path, default=Path(".benchmark"), help="default: %(default)s")
    parser.add_argument("--fresh", action="store_true", help="measure the peers again")
    parser.add_argument("--publish", action="store_true", help="put the latest figures and the chart in docs/")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in MEASUREMENTS]:
        parser.error(f"no measurement is named {unknown[0]}; choose from {', '.join(MEASUREMENTS)}")
    if arguments.data is None or not arguments.data.is_dir():
        parser.error("give the folder of the corpora with --data or TAGGER_DATA")
    return arguments


def _first_line(measurement: Measurement) -> str:
    return str(getdoc(measurement)).partition("\n")[0]


def describe_machine() -> str:
    from llvmlite.binding import get_host_cpu_name

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "python-crfsuite"))
    processor = f"{os.cpu_count()} cores, {platform.machine()} ({get_host_cpu_name()})"
    return f"{processor}; {platform.system()}; Python {platform.python_version()}, {libraries}"


def measure(bench: Bench, name: str) -> dict[str, Any]:
    """Print a measurement's rows as they come. A failure is reported, and does not cost the other measurements."""
    lines = [f"\n### {name}\n\n{getdoc(MEASUREMENTS[name])}\n"]
    print(lines[0], flush=True)
    result: dict[str, Any] = {"rows": []}
    start = time.perf_counter()
    try:
        for row in MEASUREMENTS[name](bench):
            lines.append(markdown(row) if result["rows"] else f"{row.HEADER}\n{markdown(row)}")
            print(lines[-1], flush=True)
            result["rows"].append(row.as_dict())
        (bench.folder / f"{name}.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
    except Exception as error:
        traceback.print_exc()
        print("\n**This measurement failed.**")
        result["error"] = str(error)
    return result | {"seconds": time.perf_counter() - start}


def publish(folder: Path, machine: str) -> None:
    """Put each measurement's latest table under the page's Figures heading. One that was not run keeps its table."""
    page, heading = DOCS / "benchmarks.md", "## Figures\n"
    method, _, figures = page.read_text(encoding="utf-8").partition(heading)
    latest = {section.partition("\n")[0]: f"\n### {section}" for section in figures.split("\n### ")[1:]}
    latest |= {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.md")}
    tables = "".join(latest.get(name, "") for name in MEASUREMENTS)
    page.write_text(f"{method}{heading}\nMeasured on: {machine}.\n{tables}", encoding="utf-8")
    for chart in folder.glob("*.svg"):
        shutil.copy(chart, DOCS)


if __name__ == "__main__":
    raise SystemExit(main())
