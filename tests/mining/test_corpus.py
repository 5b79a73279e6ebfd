import csv
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.propbank import read_propbank
from tcsnb.data.corpus import Document, files, open_corpus
from tcsnb.data.corpus.running_text import PIECE_CHARACTERS
from tcsnb.errors import UserError
from tcsnb.mining.events import make_tuples

DOCUMENTS = [Document("a", 'We ran, "fast"; then\nwe slept.'), Document("7", "Zoë swam.")]


def as_json(documents):
    return "".join(json.dumps(document._asdict()) + "\n" for document in documents).encode()


def as_csv(documents, delimiter=",", header=("id", "text")):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([header, *documents])
    return text.getvalue().encode()


def as_parquet(documents):
    rows = [{"url": "u", "title": "t", **document._asdict()} for document in documents]
    pq.write_table(pa.Table.from_pylist(rows), sink := io.BytesIO())
    return sink.getvalue()


def as_zip(documents):
    with zipfile.ZipFile(sink := io.BytesIO(), "w") as archive:
        for number, document in enumerate(documents):
            archive.writestr(f"part/{number}.jsonl", as_json([document]))
    return sink.getvalue()


FILES = {
    "plain.jsonl": as_json(DOCUMENTS),
    "WINDOWS.JSONL": b"\xef\xbb\xbf" + as_json(DOCUMENTS).replace(b"\n", b"\r\n\r\n"),
    "packed.jsonl.gz": gzip.compress(as_json(DOCUMENTS)),
    "packed.csv.xz": lzma.compress(as_csv(DOCUMENTS)),
    "excel.csv": b"My corpus;\n;\n" + as_csv(DOCUMENTS, ";", ("ID", " Text ")) + b";\n",
    "tabs[1].tsv": as_csv(DOCUMENTS, "\t", ("doc_id", "body")),
    "windows.csv": as_csv(DOCUMENTS).decode().encode("cp1252"),
    "unicode.tsv.gz": gzip.compress(as_csv(DOCUMENTS, "\t").decode().encode("utf-16")),
    "table.parquet": as_parquet(DOCUMENTS),
    "table.parquet.gz": gzip.compress(as_parquet(DOCUMENTS)),
    "archive.zip": as_zip(DOCUMENTS),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")

    def write_and_read(name, content):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(open_corpus([str(folder / name)]))

    return write_and_read


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_documents(read, name):
    assert read(name, FILES[name]) == DOCUMENTS


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=30)


@given(st.lists(TEXT.map(lambda text: f"A{text}"), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_the_record_formats(read, texts, delimiter):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    assert read("any.jsonl", as_json(documents)) == documents
    assert read("any.csv", as_csv(documents, delimiter)) == documents
    assert read("any.parquet", as_parquet(documents)) == documents


@given(st.sampled_from(sorted(FILES)), st.data())
def test_a_damaged_file_is_read_or_named(read, name, data):
    at = data.draw(st.integers(0, len(FILES[name])))
    try:
        passages = read(name, FILES[name][:at] + data.draw(st.binary(max_size=3)))
    except UserError as error:
        assert name in str(error)
    else:
        assert len(passages) <= 3


def test_plain_text_is_unwrapped_and_named_for_its_file(read):
    wrapped = "It was a long way from the farm to the station, and so old\nTom drove.\n"
    assert read("story.txt", f"Title\n{wrapped}") == [
        Document("story.txt", "Title\n" + wrapped.replace("\nTom", " Tom"))
    ]


def test_one_huge_line_comes_in_pieces_cut_between_sentences(read):
    text = "We walked for an hour. " * 15_000
    for name, content in {"line.txt": text, "line.jsonl": as_json([Document("a", text)])}.items():
        pieces = [document.text for document in read(name, content)]
        assert "".join(pieces) == text
        assert all(len(piece) <= PIECE_CHARACTERS and piece.strip()[-1] == "." for piece in pieces)


def test_gigaword_gives_the_paragraphs_of_each_story(read):
    sgml = (
        '<DOC id="X_1" type="story" >\n<HEADLINE>\nNo\n</HEADLINE>\n<TEXT>\n'
        "<P>\nSmith &AMP;\nSons closed.\n</P>\n<P>\nIt rained.\n</P>\n</TEXT>\n</DOC>\n"
        "<doc><docno> X_2 </docno><text>It snowed.</text></doc>"
    )
    documents = read("xin_eng_199501.gz", gzip.compress(sgml.encode()))
    assert [(name, [p.strip() for p in text.strip().split("\n")]) for name, text in documents] == [
        ("X_1", ["Smith & Sons closed.", "It rained."]),
        ("X_2", ["It snowed."]),
    ]


def allennlp(text, *frames, **fields):
    verbs = [{"tags": tags.split()} for tags in frames]
    return json.dumps({"verbs": verbs, "words": text.split(), **fields}) + "\n"


SRL = {
    "srl.jsonl": allennlp("Hi .")
    + allennlp("We ran for an hour .", "B-ARG0 B-V B-ARGM-TMP I-ARGM-TMP I-ARGM-TMP O")
    + allennlp("Bye .")
    + allennlp("Elsewhere .", id="other"),
    "tmparg.txt": "\nWe ran for an hour .\t  Hi .\tBye .\t1\t2\t5\r\n",
    "mine.marked": "Hi .\nWe *ran* [for an hour] .\nBye .\n",
}


@pytest.mark.parametrize("name", SRL)
def test_srl_formats_give_the_same_tuple(read, name):
    (row,) = (row for sentence in read(name, SRL[name]) for row in make_tuples(sentence))
    assert (row.previous, row.event, row.next) == ("Hi .", "We ran .", "Bye .")
    assert (row.verb, row.argument, row.value) == ("ran", "for an hour", "hours")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bytes.txt", b"Fine.\nZo\x81 swam.", "line 2: not text"),
        ("wide.txt", "Fine.".encode("utf-16-le"), "line 1: not text"),
        ("short.csv", "id,text,date\n1,Fine,May\n2,May", "line 3: fewer columns"),
        ("cut.jsonl", '{"text": "a"}\n{"text', "line 2: expected one JSON object"),
        ("array.json", '[{"text": "a"}]', "line 1: expected one JSON object"),
        ("field.jsonl", '{"words": "a"}', "line 1: the text must be .* but it has words"),
        ("number.jsonl", '{"text": 3}', "line 1: 'text' must be a string"),
        ("comma.csv", "id,text\n1,Fine\n2,We ran, then slept", "line 3: 3 columns"),
        ("quote.csv", 'id,text\n1,"We ran\n2,Fine', "line 2: a quoted cell is broken"),
        ("bare.csv", "1,We ran", "there is no header"),
        ("open.sgml", "<DOC>\n<TEXT>a</TEXT>\n<DOC></DOC>", "line 1: expected <DOC> and then"),
        ("quote.sgml", '<DOC></DOC>\n<DOC id="b></DOC>\n<DOC></DOC>', "line 2: a quote"),
        ("page.xml", "<html>We ran.</html>", "expected <DOC>"),
        ("tags.jsonl", allennlp("We ran", "O"), 'line 1: expected "words"'),
        ("span.txt", "We ran today\t\t\t1\t2\t9", "line 1: verb 1 and argument 2-9 do not fit"),
        ("short.txt", "We ran today\t\t\t1\t2\t3\nWe ran\t1", "line 2: expected six"),
        ("open.marked", "We *ran* [today", "line 1: mark one"),
        ("cut.txt.gz", gzip.compress(b"We ran." * 99)[:20], "cannot be read"),
        ("fake.parquet", "We ran.", "cannot be read"),
        ("report.docx", "We ran.", "nothing in a known format"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_a_bad_file_is_named_with_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)


def test_a_record_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_CHARACTERS", 1000)
    with pytest.raises(UserError, match="line 1: longer than 1,000 characters"):
        read("huge.jsonl", as_json([Document("a", "x" * 2000)]))


def test_folders_and_globs_are_read_in_order_and_report_what_they_skip(tmp_path):
    for name in ("b.txt", "a/c.txt", "README.md", "photo.png", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("We ran.")
    corpus = open_corpus([str(tmp_path)])
    assert [document.id for document in corpus] == ["a/c.txt", "b.txt"]
    assert [path.rpartition("/")[2] for path in corpus.skipped] == ["README.md", "photo.png"]
    assert [document.id for document in open_corpus([f"{tmp_path}/**/*.txt"])] == ["c.txt", "b.txt"]
    with pytest.raises(UserError, match=r"\*.csv: no such file"):
        open_corpus([str(tmp_path), f"{tmp_path}/*.csv"])


def test_urls_stream_from_a_server_that_knows_no_ranges(tmp_path, serve):
    url = serve(partial(SimpleHTTPRequestHandler, directory=tmp_path))
    for name in ("plain.jsonl", "packed.jsonl.gz", "table.parquet", "archive.zip"):
        (tmp_path / name).write_bytes(FILES[name])
        assert list(open_corpus([f"{url}/{name}?download=1"])) == DOCUMENTS
    with pytest.raises(UserError, match=r"absent\.txt"):
        list(open_corpus([f"{url}/absent.txt"]))


class Hub(BaseHTTPRequestHandler):
    """The routes that huggingface_hub's file system uses, for one data set of two shards."""

    def do_GET(self):
        shards = {
            f"20231101.en/train-0000{number}-of-00002.parquet": as_parquet([document])
            for number, document in enumerate(DOCUMENTS)
        }
        listings = {
            "": {"id": "wikimedia/wikipedia"},
            "/tree/main": [{"type": "directory", "path": "20231101.en", "oid": "0"}],
            "/tree/main/20231101.en": [
                {"type": "file", "path": path, "size": len(content), "oid": "0"}
                for path, content in shards.items()
            ],
        }
        prefix, _, route = unquote(urlsplit(self.path).path).partition("/wikimedia/wikipedia")
        status, body = 404, b""
        if prefix == "/api/datasets" and route in listings:
            status, body = 200, json.dumps(listings[route]).encode()
        elif shard := shards.get(route.removeprefix("/resolve/main/")):
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            status, body = 206, shard[first : last + 1]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def test_wikipedia_streams_from_a_server_with_the_hubs_layout(serve, tmp_path):
    script = (
        "import json; from tcsnb.data.corpus import open_corpus;"
        "print(json.dumps(list(open_corpus(['hf://datasets/wikimedia/wikipedia/20231101.en']))))"
    )
    # huggingface_hub reads these when it is imported, hence a process of its own.
    hub = {"HF_ENDPOINT": serve(Hub), "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | hub)
    assert json.loads(output) == list(map(list, DOCUMENTS))


def test_propbank_gives_each_temporal_head_with_its_verb_and_subtree(tmp_path):
    rows = [
        "# propbank = no-up\n1 Hi _ _ _ _ 0 _ _ _\n",
        "1 We _ _ _ _ 2 _ _ _ _ ARG0",
        "2 ran _ _ _ _ 0 _ _ _ run.02 V",
        "3 at _ _ _ _ 4 _ _ _ _ _",
        "4 dawn _ _ _ _ 2 _ _ SpaceAfter=No _ ARGM-TMP",
        "4.1 ran _ _ _ _ _ _ _ _ _ _",
        "5 . _ _ _ _ 2 _ _ _ _ _",
    ]
    path = tmp_path / "gold.conllu"
    path.write_text("\n".join(rows).replace(" ", "\t").replace("\t", " ", 3))
    ((text, (gold,)),) = read_propbank(path)
    assert [text, *(text[slice(*span)] for span in gold)] == [
        "We ran at dawn.",
        "ran",
        "dawn",
        "at dawn",
    ]
    path.write_text("1\tWe")
    with pytest.raises(UserError, match="line 1"):
        list(read_propbank(path))
