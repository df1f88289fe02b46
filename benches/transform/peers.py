"""peers.py KDSEARCH PICTURE RUNS: measures the whole command and OpenCV on one picture, for main.rs."""

import importlib
import json
import os
import sys
import time
from pathlib import Path


def command(binary: str, picture: Path) -> tuple[float, int]:
    """The CPU seconds and the peak bytes of one run, from PBM to PGM."""
    result = picture.with_suffix(".pgm")
    arguments = [binary, "knight", "transform", str(picture), "-o", str(result)]
    _, status, usage = os.wait4(os.posix_spawn(binary, arguments, os.environ), 0)
    if status != 0:
        sys.exit("the command failed")
    result.unlink()
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def opencv(picture: Path, runs: int) -> float | None:
    """The least CPU seconds of the L1 transform in memory, with either type of result."""
    try:
        cv2 = importlib.import_module("cv2")
    except ImportError:
        return None
    cv2.setNumThreads(1)
    pixels = cv2.imread(str(picture), cv2.IMREAD_GRAYSCALE)
    times = []
    for result_type in [cv2.CV_32F, cv2.CV_8U] * runs:
        start = time.thread_time()
        distances = cv2.distanceTransform(pixels, cv2.DIST_L1, 3, dstType=result_type)
        times.append(time.thread_time() - start)
        del distances
    return min(times)


def main() -> None:
    binary, picture, runs = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    # Before OpenCV is loaded, since a child's peak memory starts from its parent's.
    times, peaks = zip(*(command(binary, picture) for _ in range(runs)), strict=True)
    print(json.dumps({"command": min(times), "memory": max(peaks), "opencv": opencv(picture, runs)}))


if __name__ == "__main__":
    main()
