#!/usr/bin/env python3
"""Times `raysum bench` beside whichever of ASTRA, CuPy, PyTorch, NumPy, RTK and scikit-image are installed.

A ratio is the peer's time divided by Raysum's. On a GPU every input and result stays there, for which ASTRA needs
CuPy or PyTorch. The exit status is 1 if Raysum or an installed peer fails, or if Raysum reconstructs a slice less
well than scikit-image.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from peers import PEERS, Peer, wait_for_gpu
from reconstruction import compare_errors
from workloads import Size, Workload

MAX_CALLS = 16
MAX_SECONDS = 3
ROW = "{:18}{:>12}  {:14}{:>12}{:>9}"


def parse_size(text: str) -> Size:
    if not re.fullmatch(r"[1-9]\d*(,[1-9]\d*){2}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not three positive whole numbers, such as 512,512,512")
    x, y, z = map(int, text.split(","))
    return x, y, z


def parse_arguments() -> argparse.Namespace:
    built = Path(__file__).resolve().parent / "../../build/bin/raysum"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raysum", default=built.resolve(), metavar="PATH", help="the program (default: %(default)s)")
    parser.add_argument("--backend", choices=["auto", "cpu", "cuda"], default="auto", help="for Raysum and its peers")
    parser.add_argument("--only", metavar="NAME", help="the workloads whose names start this way")
    parser.add_argument("--size", type=parse_size, metavar="X,Y,Z", help="replaces each workload's own size")
    return parser.parse_args()


def run_raysum(arguments: argparse.Namespace) -> dict[str, Any]:
    command = [str(arguments.raysum), "bench", "--json", "--backend", arguments.backend]
    if arguments.only:
        command += ["--only", arguments.only]
    if arguments.size:
        command += ["--size", ",".join(map(str, arguments.size))]
    try:
        report: dict[str, Any] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    except OSError as error:
        sys.exit(f"{arguments.raysum}: {error.strerror}. Build it with ./run build, or name it with --raysum.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"raysum bench ended with status {error.returncode}")
    except json.JSONDecodeError:
        sys.exit(f"{arguments.raysum} printed no benchmark report")
    return report


def median_ms(call: Callable[[], object], backend: str) -> float:
    """By the rule of `raysum bench`: the first call warms up, unless it takes all the time."""
    wait = wait_for_gpu if backend == "cuda" else lambda: None
    if backend == "cuda":
        call()  # It may compile its kernel.
    wait()
    deadline = time.perf_counter() + MAX_SECONDS
    times: list[float] = []
    while not times or (len(times) < MAX_CALLS and time.perf_counter() < deadline):
        start = time.perf_counter()
        call()
        wait()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median_high(times[1:] or times)


def compare(work: Workload, own_ms: float, peers: list[Peer]) -> bool:
    """Prints a row for each peer that does the work, and returns whether they all ran."""
    own = (work.name, f"{own_ms:.3f}")
    rivals = [peer for peer in peers if re.match(peer.workloads, work.name)]
    if not rivals:
        print(ROW.format(*own, "", "", "").rstrip())
    all_ran = True
    for peer in rivals:
        try:
            ms = max(median_ms(call, peer.backend) for call in peer.calls(work))
        except Exception as error:  # noqa: BLE001 - each library has its own, and the other peers still count
            print(ROW.format(*own, peer.name, "failed", ""), f"{type(error).__name__}: {error}", flush=True)
            all_ran = False
        else:
            print(ROW.format(*own, peer.name, f"{ms:.3f}", f"{ms / own_ms:.2f}x"), flush=True)
    return all_ran


def main() -> int:
    arguments = parse_arguments()
    report = run_raysum(arguments)
    peers = [peer for peer in PEERS if peer.backend == report["backend"]]
    installed = [peer for peer in peers if find_spec(peer.module)]

    print(f"on {report['backend']} ({report['device']})")
    print(ROW.format("workload", "Raysum, ms", "peer", "peer, ms", "ratio"))
    # Workloads on one volume run side by side, so that it is made once.
    works = [Workload(name, arguments.size) for name in report["results"]]
    works.sort(key=lambda work: ("u16" not in work.words, "f32" not in work.words))
    ran = [compare(work, report["results"][work.name]["ms"], installed) for work in works]
    if "backproject-2048" in report["results"] and find_spec("skimage"):
        ran.append(compare_errors(arguments.raysum, report["backend"]))
    if missing := sorted({peer.name for peer in peers if peer not in installed}):
        print("not installed:", ", ".join(missing))
    return 0 if all(ran) else 1


if __name__ == "__main__":
    sys.exit(main())
