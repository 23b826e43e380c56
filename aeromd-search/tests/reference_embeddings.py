"""Prints ONNX Runtime's mean-pooled embeddings as JSON: reference_embeddings.py FOLDER TEXT..."""

import json
import sys

from onnxruntime import InferenceSession
from tokenizers import Tokenizer


def embed(folder: str, texts: list[str]) -> list[list[float]]:
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    session = InferenceSession(f"{folder}/model.onnx")
    vectors = []
    for tokens in tokenizer.encode_batch(texts):
        inputs = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
        }
        vectors.append(session.run(None, inputs)[0][0].mean(axis=0).tolist())
    return vectors


if __name__ == "__main__":
    print(json.dumps(embed(sys.argv[1], sys.argv[2:])))
