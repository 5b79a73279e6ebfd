import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import settings

from tcsnb.data.sources import find
from tcsnb.mining.parsing import MODEL

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="session")
def public_data():
    """Give the path of a public file. Where it is absent, skip; in CI, fail."""

    def locate(file):
        if path := find(file):
            return path
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{file} is not at hand: run `tcsnb data {file.partition('/')[0]}`")

    return locate


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    import torch

    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    return request.param


@pytest.fixture(scope="session")
def tiny_bert():
    return TINY_BERT


@pytest.fixture(scope="session")
def spacy_model():
    if find_spec(MODEL) is None:
        pytest.skip(f"spaCy's model {MODEL} is not installed")


@pytest.fixture(scope="session")
def cli():
    """Run the command line in a process of its own, as a user does."""

    def call(*arguments, **options):
        command = [sys.executable, "-m", "tcsnb", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **options)

    return call


@pytest.fixture
def write_notebook(tmp_path):
    """Write a notebook from its parameters cell and further cells, each text or (tag, text)."""

    def write(name, parameters, *cells, first=None):
        tagged = [
            ("parameters", parameters),
            *(c if isinstance(c, tuple) else ("", c) for c in cells),
        ]
        tagged[:0] = [("", first)] if first else []
        content = {
            "cells": [
                {
                    "cell_type": "code",
                    "id": f"c{index}",
                    "metadata": {"tags": [tag] if tag else []},
                    "source": source,
                    "outputs": [],
                    "execution_count": None,
                }
                for index, (tag, source) in enumerate(tagged)
            ],
            "metadata": {"kernelspec": {"name": "conda-env-gone", "display_name": "Gone"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        path = tmp_path / f"{name}.ipynb"
        path.write_text(json.dumps(content))
        return path

    return write
