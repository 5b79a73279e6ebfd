"""Downloads, against a server on this machine."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import tcsnb
from tcsnb.data import catalog, sources
from tcsnb.errors import UserError
from tcsnb.tasks.sets import read_training

FILE, CONTENT = "mctaco/dev_3783.tsv", b"S.\tQ?\tA\tyes\tFrequency\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The source's copy of a catalog that has one file."""
    path = (
        tmp_path
        / "web/CogComp/MCTACO"
        / catalog.DATA_SETS["mctaco"].commit
        / "dataset/dev_3783.tsv"
    )
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for module in (catalog, sources):
        monkeypatch.setattr(
            module, "checksums", lambda: {FILE: hashlib.sha256(CONTENT).hexdigest()}
        )
    monkeypatch.setattr(sources, "SOURCE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(sources, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("TCSNB_DATA", str(tmp_path / "mine"))
    yield path
    server.shutdown()
    server.server_close()


def test_listing_downloads_nothing_and_naming_downloads_once(served, tmp_path):
    assert [found.present for found in tcsnb.data() if found.name == "mctaco"] == [0]
    (found,) = tcsnb.data("mctaco")
    assert (found.present, found.folder) == (1, tmp_path / "cache/mctaco")
    served.unlink()
    assert sources.locate("mctaco/dev").read_bytes() == CONTENT


def test_the_users_folder_comes_first_and_is_checked(served, tmp_path):
    mine = tmp_path / "mine" / FILE
    mine.parent.mkdir(parents=True)
    mine.write_bytes(CONTENT)
    assert sources.locate("mctaco/dev") == mine
    mine.write_bytes(b"edited")
    with pytest.raises(UserError, match="checksum differs"):
        sources.locate("mctaco/dev")
    assert mine.read_bytes() == b"edited"


def test_a_damaged_cache_is_downloaded_again(served):
    sources.fetch(FILE).write_bytes(CONTENT[:5])
    assert sources.fetch(FILE).read_bytes() == CONTENT


def test_a_cut_off_download_is_not_kept(served):
    served.write_bytes(CONTENT[:5])
    with pytest.raises(UserError, match="did not match its checksum"):
        sources.fetch(FILE)
    assert sources.find(FILE) is None


def test_data_that_cannot_be_had_stops_a_plan_but_not_a_dry_run(served, tmp_path):
    served.unlink()
    options = {"set": {"finetune.test_data": "sample/test"}, "out": tmp_path / "out"}
    assert tcsnb.run("mctaco_baseline", **options, dry_run=True).downloads == [FILE]
    with pytest.raises(
        UserError, match=r"line \d+ \(steps.finetune.parameters.train_data\).*TCSNB_DATA"
    ):
        tcsnb.run("mctaco_baseline", **options)
    assert not (tmp_path / "out").exists()


def test_upstream_paths():
    path = catalog.DATA_SETS["mctaco"].upstream_path("mctaco/predictions/esim.elmo.output.txt")
    assert path.endswith("/experiments/esim/esim.elmo.output.txt")
    published = {file for each in catalog.DATA_SETS.values() for file in each.files}
    assert catalog.checksums().keys() - published == set()


@pytest.mark.parametrize("name", ["cosmosqa", "swag"])
def test_a_multiple_choice_set_comes_from_its_pinned_commit(served, tmp_path, monkeypatch, name):
    content = (catalog.SAMPLES / f"{name}.tsv").read_bytes()
    data_set = catalog.DATA_SETS[name]
    path = tmp_path / "web" / data_set.repository / data_set.commit / "data/train.csv"
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    digests = {f"{name}/train.csv": hashlib.sha256(content).hexdigest()}
    monkeypatch.setattr(sources, "checksums", lambda: digests)
    examples = read_training(f"{name}/train")
    assert (len(examples.rows), examples.caveats) == (12, [])


def test_the_authors_hieve_training_file_comes_from_its_pinned_commit(served, tmp_path):
    data_set = catalog.DATA_SETS["tacolm"]
    path = tmp_path / "web" / data_set.upstream_path(catalog.HIEVE_RELEASED_TRAIN)
    path.parent.mkdir(parents=True)
    cells = "we did n ##' ##t sk ##i .", "5", "` ##` it rained ' ##'", "3", "2"
    path.write_text("\t".join(cells))
    (row,) = read_training("hieve/released_train").rows
    assert [(event.text, event.word) for event in row.events] == [
        ("we didn't ski .", "ski"),
        ('" it rained "', "rained"),
    ]
