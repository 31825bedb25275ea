"""Times a first `cargo run --release -- build` of the last commit against that of release 0.1.0.

It needs a git checkout. Downloading the crates is not timed.
"""

import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass

RELEASED = "037539248808dcab43eb4fc8241cc30294fc13a3"


@dataclass
class FirstRun:
    compiling: float
    compiling_cpu: float
    building: float


def cpu_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_run(commit: str) -> FirstRun:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"CARGO_TARGET_DIR": f"{folder}/target"}

        def seconds(*command: str) -> float:
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - start

        seconds("git", "clone", "--quiet", "--no-checkout", os.getcwd(), ".")
        seconds("git", "checkout", "--quiet", "--detach", commit)
        seconds("cargo", "fetch", "--quiet", "--locked")
        cpu_before = cpu_so_far()
        compiling = seconds("cargo", "build", "--quiet", "--release")
        compiling_cpu = cpu_so_far() - cpu_before
        return FirstRun(compiling, compiling_cpu, seconds("cargo", "run", "--quiet", "--release", "--", "build"))


def main() -> None:
    print("\n| A first run | Compiling | Its CPU time | Building the articles |\n|---|--:|--:|--:|")
    totals = {RELEASED: 0.0, "HEAD": 0.0}
    # In this order a steady drift of the machine's speed cancels.
    for commit in RELEASED, "HEAD", "HEAD", RELEASED:
        done = first_run(commit)
        totals[commit] += done.compiling + done.building
        name = "0.1.0" if commit == RELEASED else "This release"
        print(f"| {name} | {done.compiling:.0f} s | {done.compiling_cpu:.0f} s | {done.building:.0f} s |", flush=True)
    print(f"\nThis release takes {totals['HEAD'] / totals[RELEASED]:.2f} times as long.")


if __name__ == "__main__":
    main()
