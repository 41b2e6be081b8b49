"""`python benchmarks` runs them all, and `python benchmarks speed fuzz` only those named."""

import subprocess
import sys
from pathlib import Path

NAMES = ("speed", "mutants", "rewrites", "fuzz")

failed = False
for name in sys.argv[1:] or NAMES:
    print(f"\n## {name}\n", flush=True)
    failed |= bool(
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode
    )
sys.exit(failed)
