"""A model with a part missing is refused, and the part is named."""

import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from tcsnb.errors import UserError
from tcsnb.finetuning.answerer import Answerer
from tcsnb.models.loading import download_model, hub_revision, load_model, load_tokenizer
from tcsnb.store.model_names import find_model
from tcsnb.tacolm.model import TemporalModel, set_trainable
from tcsnb.tapt.model import MaskedLM

OPENERS = {
    "fine-tuning": lambda folder: Answerer.start(folder, 128, seed=0),
    "tapt": MaskedLM.load,
    "predict": TemporalModel.load,
}


@pytest.fixture(scope="module")
def saved(tiny_bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    learner = TemporalModel.load(tiny_bert)
    learner.save(folder / "whole")
    set_trainable(learner, tiny_bert, 2, 0, seed=0)(folder / "adapter")
    Answerer.start(tiny_bert, 128, seed=0).save(folder / "answerer")
    return folder


@pytest.fixture
def copy(saved, tmp_path):
    return lambda name: shutil.copytree(saved / name, tmp_path / name)


def change_weights(folder, rename):
    """A weight whose new name is None is left out."""
    (file,) = folder.glob("*.safetensors")
    weights = {rename(key): value.clone() for key, value in load_file(file).items() if rename(key)}
    save_file(weights, file, {"format": "pt"})


def without(part):
    return lambda key: None if part in key else key


def change_json(file, **entries):
    file.write_text(json.dumps(json.loads(file.read_text()) | entries))


@pytest.mark.parametrize("opener", OPENERS)
@pytest.mark.parametrize("lost", ["tokenizer*", "tokenizer.json"])
def test_a_folder_without_its_vocabulary(copy, opener, lost):
    for file in (folder := copy("whole")).glob(lost):
        file.unlink()
    with pytest.raises(UserError, match=r"has no vocabulary.*tokenizer\.json"):
        OPENERS[opener](folder)


@pytest.mark.parametrize("family", ["roberta", "deberta-v2", "xlm-roberta", "mpnet", "modernbert"])
def test_other_families_without_their_vocabulary(tmp_path, family):
    transformers.AutoConfig.for_model(family).save_pretrained(tmp_path)
    with pytest.raises(UserError, match=r"tokenizer\.json"):
        load_tokenizer(tmp_path)


def test_a_vocabulary_that_is_cut_short(copy, tiny_bert):
    (folder := copy("whole")).joinpath("tokenizer.json").unlink()
    words = load_tokenizer(tiny_bert).convert_ids_to_tokens(range(20_000))
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    with pytest.raises(UserError, match="30,522 tokens, but its tokenizer has 20,000"):
        load_tokenizer(folder)


@pytest.mark.parametrize("opener", OPENERS)
@pytest.mark.parametrize(
    ("rename", "named"),
    [
        ("module.{}".format, r"first is bert\.embeddings.*has module\.bert\.embeddings"),
        (without("layer.1.output.dense"), r"lacks 2 .* bert\.encoder\.layer\.1\.output\.dense"),
    ],
    ids=["DataParallel", "a layer"],
)
def test_an_encoder_that_would_be_partly_random(copy, opener, rename, named):
    change_weights(folder := copy("whole"), rename)
    with pytest.raises(UserError, match=named):
        OPENERS[opener](folder)


@pytest.mark.parametrize("kind", [transformers.AutoModel, transformers.AutoModelForMaskedLM])
def test_weights_of_another_shape_than_the_config_gives(copy, kind):
    change_json((folder := copy("whole")) / "config.json", max_position_embeddings=256)
    with pytest.raises(UserError, match="position_embeddings"):
        load_model(kind, folder)


def test_an_authors_checkpoint_saved_under_data_parallel(saved, tmp_path):
    shutil.copyfile(saved / "whole/config.json", tmp_path / "bert_config.json")
    weights = load_file(saved / "whole/model.safetensors")
    torch.save({f"module.{k}": w for k, w in weights.items()}, tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match=r"has module\.bert"):
        Answerer.start(tmp_path, 128, seed=0)


@pytest.mark.parametrize("entailment_head", [False, True])
def test_a_head_that_should_be_kept_but_is_lost(copy, entailment_head):
    change_weights(folder := copy("answerer"), without("classifier"))
    with pytest.raises(UserError, match=r"classifier\.bias"):
        Answerer.start(folder, 128, seed=0, entailment_head=entailment_head)


@pytest.mark.filterwarnings("ignore:Found missing adapter keys")
@pytest.mark.parametrize(
    "rename", ["module.{}".format, without("layer.1"), without("trainable_tokens")]
)
def test_an_adapter_with_weights_missing(copy, rename):
    change_weights(folder := copy("adapter"), rename)
    with pytest.raises(UserError, match=r"lacks \d+ of its weights"):
        TemporalModel.load(folder)


def test_an_adapter_over_a_base_with_no_masked_word_head(copy, saved):
    folder = copy("adapter")
    change_json(folder / "adapter_config.json", base_model_name_or_path=str(saved / "answerer"))
    with pytest.raises(UserError, match="masked-word head"):
        TemporalModel.load(folder)


def test_an_adapter_asks_the_hub_for_the_commit_that_it_was_trained_on(
    saved, tiny_bert, monkeypatch
):
    commit, asked = hub_revision(tiny_bert), []
    for kind in (
        transformers.AutoModel,
        transformers.AutoModelForMaskedLM,
        transformers.AutoTokenizer,
    ):

        def spy(source, *, real=kind.from_pretrained, **options):
            asked.append((source, options["revision"]))
            return real(source, **options)

        monkeypatch.setattr(kind, "from_pretrained", spy)
    TemporalModel.load(saved / "adapter")
    download_model(saved / "adapter")
    assert asked == [(tiny_bert, commit)] * 4
    assert hub_revision(saved / "adapter") == commit


def test_the_shipped_adapter_is_pinned_to_the_base_of_its_recorded_training(pytestconfig):
    runs = pytestconfig.rootpath.glob("papermill_runs/results/tacolm_shipped/full/*.manifest.json")
    recorded = {json.loads(run.read_text()).get("model_revision") for run in runs} - {None}
    config = json.loads((find_model("shipped") / "adapter_config.json").read_text())
    assert recorded == {config["revision"]}
