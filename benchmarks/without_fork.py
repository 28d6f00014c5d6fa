"""The program, starting students' processes as it must on Windows and macOS."""

from regmetrics.cli import main
from regmetrics.execution import pool

if __name__ == "__main__":
    pool.START_METHOD = "spawn"
    main()
