"""Sentence models with a few seeded weights, laid out as Sentence Transformers saves them."""

import json
import shutil

import numpy as np

WIDTH, WIDE, LAYERS = 8, 12, 2
_USUAL = ("intermediate.dense", "output.dense", "output.LayerNorm")
_PARTS = {
    "bert": (
        *("attention.self.query", "attention.self.key", "attention.self.value"),
        *("attention.output.dense", "attention.output.LayerNorm", *_USUAL),
    ),
    "mpnet": (*(f"attention.attn.{n}" for n in "qkvo"), "attention.LayerNorm", *_USUAL),
    "distilbert": (
        *(f"attention.{n}_lin" for n in ("q", "k", "v", "out")),
        *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
    ),
}


def _write_weights(path, shapes, kind):
    random, header, content = np.random.default_rng(1), {}, b""
    for name, shape in shapes.items():
        # Sixteenths, which every type holds exactly.
        values = (random.integers(-16, 17, shape) / 16).astype("<f2" if kind == "F16" else "<f4")
        data = (values.view("<u2")[..., 1::2] if kind == "BF16" else values).tobytes()
        offsets = [len(content), len(content := content + data)]
        header[name] = {"dtype": kind, "shape": shape, "data_offsets": offsets}
    text = json.dumps(header | {"__metadata__": {"format": "pt"}}).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + content)


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def tiny_model(folder, tokenizer_from, kind="bert", pooling=None, dtype="F32", owner="", **config):
    """It ends in a dense layer with three outputs, and has the prompt “Find: ”."""
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 2}
    sizes |= {"intermediate_size": WIDE, "type_vocab_size": 2}
    if kind == "distilbert":
        sizes = {"dim": WIDTH, "n_layers": LAYERS, "n_heads": 2, "hidden_dim": WIDE}
    config |= {"model_type": kind, "vocab_size": 30522, "max_position_embeddings": 64}
    write_json(folder / "config.json", sizes | config)
    shapes = {
        "embeddings.word_embeddings.weight": (30522, WIDTH),
        "embeddings.position_embeddings.weight": (64, WIDTH),
        "embeddings.LayerNorm.weight": (WIDTH,),
        "embeddings.LayerNorm.bias": (WIDTH,),
    }
    if kind == "mpnet":
        shapes["encoder.relative_attention_bias.weight"] = (32, 2)
    elif kind != "distilbert":
        shapes["embeddings.token_type_embeddings.weight"] = (2, WIDTH)
    own = [*[(WIDTH, WIDTH)] * 4, (WIDTH,), (WIDE, WIDTH), (WIDTH, WIDE), (WIDTH,)]
    for number in range(LAYERS):
        layer = f"{'transformer' if kind == 'distilbert' else 'encoder'}.layer.{number}"
        for part, shape in zip(_PARTS.get(kind, _PARTS["bert"]), own, strict=True):
            shapes |= {f"{layer}.{part}.weight": shape, f"{layer}.{part}.bias": shape[:1]}
    _write_weights(folder / "model.safetensors", {owner + n: s for n, s in shapes.items()}, dtype)
    steps = {"": "Transformer", "1_Pooling": "Pooling", "2_Dense": "Dense"}
    modules = [
        {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{step}"}
        for n, (path, step) in enumerate(steps.items())
    ]
    write_json(folder / "modules.json", modules)
    pooling = pooling or {"pooling_mode": "mean"}
    write_json(folder / "1_Pooling/config.json", {"word_embedding_dimension": WIDTH} | pooling)
    modes = pooling.get("pooling_mode")
    inputs = WIDTH * (len(modes) if isinstance(modes, list) else 1)
    dense = {"in_features": inputs, "out_features": 3, "bias": True}
    tanh = {"activation_function": "torch.nn.modules.activation.Tanh"}
    write_json(folder / "2_Dense/config.json", dense | tanh)
    shapes = {"linear.weight": (3, inputs), "linear.bias": (3,)}
    _write_weights(folder / "2_Dense/model.safetensors", shapes, "F32")
    prompts = {"prompts": {"usual": "Find: "}, "default_prompt_name": "usual"}
    write_json(folder / "config_sentence_transformers.json", prompts)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 60})
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(tokenizer_from / name, folder)
    return folder
