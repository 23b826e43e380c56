"""Downloads SmolLM2 in a size such as 135M, and writes it as the GGUF file that llama.cpp loads."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]

folder = Path(
    snapshot_download(f"HuggingFaceTB/SmolLM2-{sys.argv[2]}-Instruct", allow_patterns=FILES)
)
config, tokenizer, chat = (json.loads((folder / name).read_text()) for name in FILES[:3])
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

out = gguf.GGUFWriter(sys.argv[1], "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(heads["q_proj"])
out.add_head_count_kv(heads["k_proj"])
out.add_rope_freq_base(config["rope_theta"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType["CONTROL" if it in special else "NORMAL"] for it in tokens])
merges = tokenizer["model"]["merges"]
out.add_token_merges([it if isinstance(it, str) else " ".join(it) for it in merges])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_add_bos_token(False)
out.add_chat_template(chat["chat_template"])

raw = (folder / "model.safetensors").read_bytes()
data = 8 + int.from_bytes(raw[:8], "little")
tensors = json.loads(raw[8:data])
tensors.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in tensors.items():
    start, end = tensor["data_offsets"]
    # BF16 is the upper half of an F32.
    halves = np.frombuffer(raw[data + start : data + end], np.uint16)
    weights = (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
    if count := heads.get(name.split(".")[-2]):
        # llama.cpp wants each head's rotary pairs side by side.
        paired = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2)
        weights = paired.reshape(weights.shape)
    stored = weights.astype(np.float16 if weights.ndim == 2 else np.float32)
    out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
