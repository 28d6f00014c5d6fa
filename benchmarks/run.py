"""Every benchmark but the Hub's, which needs root. `make bench` runs this."""

import compileall
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
BENCHMARKS = "kit explorers commands first_start downloads marking grading second_part"


def main() -> None:
    # An editable install has no bytecode where PYTHONDONTWRITEBYTECODE is set.
    for folder in ("src", "source"):
        compileall.compile_dir(HERE.parent / folder, quiet=1)
    failed = []
    for name in BENCHMARKS.split():
        print(f"\n{name}", flush=True)
        if subprocess.run([sys.executable, HERE / f"{name}.py"]).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
