"""The expected numbers are those of Sentence Transformers 6.3 on the same files."""

import json
import shutil

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from explorer import ExplorerError
from explorer.analyses.embeddings import loaded_model
from explorer.analyses.encoders.card import knows_language, prefix
from explorer.analyses.encoders.embedder import Embedder
from explorer.corpus.languages import language_names
from explorer.monitor import Monitor
from explorer.project.embedding_models import NAMED_MODELS, download, network_file
from tests.analyses.tiny_models import tiny_model, write_json

FERRY = "The ferry left the harbour at dawn, and nobody on board knew why. " * 3


def vectors(model, *texts, lead=""):
    return np.vstack([each.vectors for each in model.embed(texts, lead, Monitor())])


def opened(folder):
    return Embedder(folder, network_file(str(folder)))


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        (
            "bert",
            {"pooling": {"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}},
            [0.67175, 0.67069, -0.31452],
        ),
        (
            "roberta",
            {
                "pooling": {"pooling_mode": "lasttoken"},
                "owner": "roberta.",
                "hidden_act": "gelu_new",
            },
            [0.69362, -0.70062, 0.1674],
        ),
        (
            "xlm-roberta",
            {"pooling": {"pooling_mode": "weightedmean", "include_prompt": False}, "dtype": "BF16"},
            [0.69085, -0.70097, 0.1771],
        ),
        (
            "camembert",
            {
                "pooling": {"pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": False},
                "hidden_act": "relu",
            },
            [0.69748, -0.69946, 0.1558],
        ),
        (
            "distilbert",
            {
                "pooling": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
                "dtype": "F16",
            },
            [-0.77613, 0.51933, 0.35766],
        ),
        (
            "mpnet",
            {"pooling": {"pooling_mode": "mean", "include_prompt": False}},
            [0.69448, -0.67253, -0.25574],
        ),
    ],
)
def test_each_architecture_with_its_pooling_and_prompt(tmp_path, minilm, kind, options, expected):
    folder = tiny_model(tmp_path, minilm, kind, **options)
    (found,) = vectors(opened(folder), FERRY, lead=prefix(folder, "text"))
    assert found == pytest.approx(expected, abs=2e-5)


def test_the_multilingual_model_from_its_weights_alone(downloads, monkeypatch):
    models = downloads("embeddings", "multilingual")
    monkeypatch.setenv("CORPUS_EXPLORER_HOME", str(models.parent))
    folder = network_file("multilingual").parent
    assert not list(folder.rglob("*.onnx"))
    texts = ["The weather is lovely today.", "It's so sunny outside!"]
    texts += ["Der Hund bellt die ganze Nacht.", "犬が一晩中吠えている。"]
    expected = [0.81397, -0.04957, -0.07932, -0.03995, -0.07284, 0.9778]
    for model, tolerance in ((opened(folder), 2e-5), (loaded_model("multilingual"), 0.015)):
        found = vectors(model, *texts)
        assert (found @ found.T)[np.triu_indices(4, 1)] == pytest.approx(expected, abs=tolerance)
    assert (vectors(model, "a red boat", "a blue car")[0] == vectors(model, "a red boat")).all()
    covered = set(NAMED_MODELS["multilingual"].languages)
    assert {c for c in covered | set(language_names()) if knows_language(folder, c)} == covered


def test_e5_gets_the_prefixes_of_its_card(downloads, corpus_of):
    folder = downloads("embeddings", "intfloat/e5-small-v2") / "intfloat--e5-small-v2"
    corpus = corpus_of("The physician examined her knee.", "Rain is due on Friday.")
    found = corpus.searcher(ranking="meaning", embeddings=folder)("doctor")
    assert dict(found) == pytest.approx({"1": 0.772945, "2": 0.718571}, abs=2e-5)
    assert prefix(folder, "text") == "query: "


@pytest.mark.parametrize(
    ("name", "prompts", "expected"),
    [
        ("any", {"query": "Q ", "passage": "P ", "Clustering": "C "}, ["C ", "Q ", "P "]),
        ("any", {"query": "Q ", "document": ""}, ["", "Q ", ""]),
        ("any", {"query": "query: ", "document": "passage: "}, ["query: ", "query: ", "passage: "]),
        ("multilingual-e5-base", {"query": ""}, ["query: ", "query: ", "passage: "]),
        ("multilingual-e5-large-instruct", {}, ["", "", ""]),
    ],
)
def test_prompts_by_role(tmp_path, name, prompts, expected):
    write_json(tmp_path / name / "config_sentence_transformers.json", {"prompts": prompts})
    assert [prefix(tmp_path / name, role) for role in ("text", "query", "document")] == expected


def test_a_quantised_network_takes_batches_and_no_text_affects_another(minilm):
    model, texts = opened(minilm), ["a red boat", "the old mill", "one more time"]
    assert model._network.takes_batches
    assert (vectors(model, *texts) == np.vstack([vectors(model, text) for text in texts])).all()


def test_an_exported_network_is_given_positions_and_pooled_by_its_last_token(tmp_path, minilm):
    def export(*names):
        table = numpy_helper.from_array(np.eye(8, dtype=np.float32), "table")
        graph = helper.make_graph(
            [helper.make_node("Gather", ["table", "position_ids"], ["states"])],
            "positions",
            [helper.make_tensor_value_info(name, TensorProto.INT64, ["b", "n"]) for name in names],
            [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
            [table],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.save(model, tmp_path / "model.onnx")

    shutil.copy(minilm / "tokenizer.json", tmp_path)
    write_json(tmp_path / "1_Pooling/config.json", {"pooling_mode_lasttoken": True})
    export("input_ids", "position_ids")
    assert vectors(opened(tmp_path), "boat", "a red boat").argmax(axis=1).tolist() == [2, 4]
    export("position_ids", "pixels")
    with pytest.raises(ExplorerError, match="takes pixels"):
        opened(tmp_path)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("config.json", {"model_type": "modernbert"}, "architecture is modernbert"),
        ("config.json", {"position_embedding_type": "alibi"}, "bert with alibi positions"),
        ("config.json", {"hidden_act": "swiglu"}, "activation swiglu"),
        ("config.json", {"num_hidden_layers": 3}, r"lack encoder\.layer\.2"),
        ("1_Pooling/config.json", {"pooling_mode": "latent"}, "pooling latent"),
        ("modules.json", [{"type": "models.Router", "path": "1_Router"}], "supported: Router"),
        ("modules.json", [{"type": "models.Dense", "path": "../other"}], "supported: Dense"),
        ("sentence_bert_config.json", None, "is damaged"),
        ("model.safetensors", None, "cut short"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(tmp_path, minilm, file, change, message):
    path = tiny_model(tmp_path, minilm) / file
    if change is None:
        path.write_bytes(path.read_bytes()[:-9])
    else:
        merged = json.loads(path.read_text()) | change if isinstance(change, dict) else change
        write_json(path, merged)
    with pytest.raises(ExplorerError, match=message):
        opened(tmp_path)


def test_a_repository_that_cannot_run_is_refused_and_leaves_nothing(minilm, home):
    with pytest.raises(ExplorerError, match="architecture is t5"):
        download("google/flan-t5-small", Monitor())
    assert not [path for path in (home / "models").iterdir() if path.is_dir()]
