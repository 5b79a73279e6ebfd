"""Ending a process when the one that started it is gone, however that one ended."""

import os
import threading
from collections.abc import Callable


def end_with_parent(first: Callable[[], None] = lambda: None) -> None:
    """The parent holds our standard input open for as long as it wants us."""
    # Moved aside: on Windows, whatever touches a pipe that is being read waits too.
    line = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        while os.read(line, 1):
            pass
        try:
            first()
        finally:
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
