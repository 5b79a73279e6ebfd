"""Ending a process when the one that started it is gone, however that one ended."""

import os
import threading
from collections.abc import Callable


def end_with_parent(first: Callable[[], None] = lambda: None) -> None:
    """The parent holds our standard input open for as long as it wants us."""

    def wait() -> None:
        while os.read(0, 1):
            pass
        try:
            first()
        finally:
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
