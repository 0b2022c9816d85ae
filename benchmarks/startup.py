"""Time fresh processes beside the imports that they must beat: python benchmarks/startup.py [REPEATS]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WEATHER = str(Path(__file__).resolve().parents[1] / "examples" / "weather.csv")
GAINTREE = str(Path(sys.executable).with_name("gaintree"))


def seconds(command, repeats):
    """The best of several runs, each with nothing compiled."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as cache:
            start = time.perf_counter()
            subprocess.run(
                command, check=True, capture_output=True, env=os.environ | {"GAINTREE_CACHE_DIR": cache}
            )
            times.append(time.perf_counter() - start)
    return min(times)


def importing(modules):
    return [sys.executable, "-c", f"import {modules}"]


def main(repeats):
    peers = {name: seconds(importing(name), repeats) for name in ("sklearn.tree", "pandas, sklearn.tree")}
    with tempfile.TemporaryDirectory() as folder:
        model = str(Path(folder, "model.json"))
        cases = {
            "import gaintree": (importing("gaintree"), "sklearn.tree"),
            "gaintree --help": ([GAINTREE, "--help"], "sklearn.tree"),
            "gaintree fit": ([GAINTREE, "fit", WEATHER, "-a", "id3", "-o", model], "pandas, sklearn.tree"),
            "gaintree predict": ([GAINTREE, "predict", model, WEATHER], "pandas, sklearn.tree"),
            "gaintree show": ([GAINTREE, "show", model], "pandas, sklearn.tree"),
        }
        for name, (command, peer) in cases.items():
            ours = seconds(command, repeats)
            print(f"{name:<18}{ours:6.3f}s  {ours / peers[peer]:.2f} of `import {peer}` ({peers[peer]:.3f}s)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
