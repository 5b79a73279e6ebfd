import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """Give the path of a file or folder under TCSNB_DATA. Where it is absent, skip; in CI, fail."""
    root = os.environ.get("TCSNB_DATA")

    def locate(relative):
        if root and (Path(root) / relative).exists():
            return Path(root) / relative
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{relative} is not under TCSNB_DATA")

    return locate
