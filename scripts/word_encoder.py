"""Runs a small BERT sentence model on single words, for `word_vectors.py`.

The graph is built from the published weights with 8-bit products, which needs no deep-learning framework.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Matrix = NDArray[np.float32]
TOKENS_PER_BATCH = 512


class Graph:
    """The layers of a BERT encoder, for batches of texts that are equally long and so need no mask."""

    def __init__(self, weights: dict[str, Matrix], layers: int, heads: int) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        state = self.normalise("input", "embeddings.LayerNorm")
        for number in range(layers):
            state = self.layer(state, f"encoder.layer.{number}", heads)
        self.output = state

    def layer(self, state: str, name: str, heads: int) -> str:
        parts = [self.dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", parts, domain="com.microsoft", num_heads=heads)
        attended = self.dense(attended, f"{name}.attention.output.dense")
        state = self.normalise(self.node("Add", [state, attended]), f"{name}.attention.output.LayerNorm")
        wide = self.node("Gelu", [self.dense(state, f"{name}.intermediate.dense")], domain="com.microsoft")
        narrow = self.dense(wide, f"{name}.output.dense")
        return self.normalise(self.node("Add", [state, narrow]), f"{name}.output.LayerNorm")

    def dense(self, source: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / 127
        rounded = np.round(weight / scale).astype(np.int8)
        arrays = [rounded, scale, np.zeros(len(scale), np.int8), self.weights[f"{name}.bias"]]
        return self.node("DynamicQuantizeMatMul", [source, *map(self.constant, arrays)], domain="com.microsoft")

    def normalise(self, source: str, name: str) -> str:
        constants = [self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias")]
        return self.node("LayerNormalization", [source, *constants], epsilon=1e-12)

    def node(self, operator: str, inputs: list[str], **attributes: str | float) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, array: NDArray[np.generic]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def session(self) -> onnxruntime.InferenceSession:
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("input", self.output)]
        graph = helper.make_graph(self.nodes, "encoder", *ends, self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(model.SerializeToString(), options)


def encode(model: str, words: list[str]) -> Matrix:
    """The model's vector of each word: the mean of its tokens' last states."""
    config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
    weights = load_file(hf_hub_download(model, "model.safetensors"))
    session = Graph(weights, config["num_hidden_layers"], config["num_attention_heads"]).session()
    tokens = tokenise(model, words)
    by_length: dict[int, list[int]] = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    vectors = np.zeros((len(words), config["hidden_size"]), np.float32)
    for length, rows in by_length.items():
        places = weights["embeddings.position_embeddings.weight"][:length]
        places = places + weights["embeddings.token_type_embeddings.weight"][0]
        step = TOKENS_PER_BATCH // length
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            embedded = weights["embeddings.word_embeddings.weight"][[tokens[row] for row in batch]]
            vectors[batch] = session.run(None, {"input": embedded + places})[0].mean(axis=1)
    return vectors


def tokenise(model: str, words: list[str]) -> list[list[int]]:
    """Names and German nouns are known to the model with a capital, so the spelling of fewer tokens is taken."""
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.padding = None
    compiled = tokenizer.compile()
    return [min(compiled.encode(word).ids, compiled.encode(word.capitalize()).ids, key=len) for word in words]
