"""Keeps child processes from outliving a run that was killed outright."""

import os
import threading
import time
from contextlib import suppress


def exit_with_parent() -> None:
    """End this process soon after its parent is gone."""
    import psutil  # Only a child process has need of it.

    number = os.getppid()

    def watch() -> None:
        # Not by a change of getppid(), which on Windows never comes.
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(number)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
