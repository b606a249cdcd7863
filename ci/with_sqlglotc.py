"""Run pytest under sqlglot's compiled build, if the package index has one for our version."""

import subprocess
import sys
from importlib.metadata import version


def main(pytest_arguments: list[str]) -> int:
    requirement = f"sqlglotc=={version('sqlglot')}"
    pip = [sys.executable, "-m", "pip"]
    install = subprocess.run(
        [*pip, "install", "--only-binary=:all:", requirement], capture_output=True, text=True
    )
    if "No matching distribution" in install.stderr:
        print(f"NOT RUN: the package index has no build of {requirement} for this Python.")
        return 0
    if install.returncode:
        print(install.stderr, file=sys.stderr)
        return install.returncode
    try:
        return subprocess.run([sys.executable, "-m", "pytest", *pytest_arguments]).returncode
    finally:
        subprocess.run([*pip, "uninstall", "--quiet", "--yes", "sqlglotc"], check=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
