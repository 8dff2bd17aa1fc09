"""Run the benchmarks and print their figures as Markdown."""

import compileall
import importlib
import pkgutil
import sys
import time
import traceback
from pathlib import Path

import click

from benchmarks.harness import Bench

AREAS = [
    each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.name not in ("__main__", "harness")
]


@click.command()
@click.argument("areas", nargs=-1, type=click.Choice(AREAS))
@click.option("--long", is_flag=True, help="Include the jobs that take minutes.")
@click.option("--only", metavar="TEXT", default="", help="Run only the jobs whose function's name holds this.")
def main(areas: tuple[str, ...], long: bool, only: str) -> None:
    """Run the benchmarks of the AREAS, or of all. Leave the machine otherwise idle."""
    compileall.compile_dir(Path(__file__).parents[1] / "interloom", quiet=1)  # as an installed package is
    failed = []
    for area in areas or AREAS:
        module = importlib.import_module(f"benchmarks.{area}")
        jobs = {name: job for name, job in vars(module).items() if name.startswith(("bench_", "long_")[: 1 + long])}
        print(f"\n## {area}\n\n| Job | Interloom | Peer | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|")
        with Bench() as bench:
            for name in (name for name in jobs if only in name):
                started = time.perf_counter()
                try:
                    jobs[name](bench)
                except Exception:
                    traceback.print_exc()
                    failed.append(f"{area}.{name}")
                click.echo(f"({name} took {time.perf_counter() - started:.0f} s)", err=True)
            print("".join(f"\n- {line}" for line in bench.figures), flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


main()
