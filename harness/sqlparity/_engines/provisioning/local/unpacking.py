"""Unpacks a data folder: `unpacking.py ARCHIVE FOLDER [USER GROUP]`.

It is a process of its own, as a thread would wait for the interpreter at each of its system calls
while the run's modules load. So that it starts quickly, it imports nothing of ours.
"""

import os
import sys
import zipfile


def _unpack(template: str, data: str, *account: str) -> None:
    with zipfile.ZipFile(template) as archive:
        for member in archive.infolist():
            path = os.path.join(data, member.filename)
            if member.is_dir():
                os.mkdir(path)
            else:
                with open(path, "wb") as file:
                    file.write(archive.read(member))
            if account:
                os.chown(path, *map(int, account))


if __name__ == "__main__":
    _unpack(*sys.argv[1:])
