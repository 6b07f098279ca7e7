"""Downloads a SmolLM2 model from Hugging Face and writes it as an 8-bit GGUF file.

Usage: to_gguf.py REPOSITORY OUTPUT

llama.cpp's own converter needs PyTorch, and is not in its conda package.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 that the weights are stored in)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def write_shape(writer, config):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])


def write_vocabulary(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    token_of = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    control = {token["id"] for token in tokenizer["added_tokens"]}
    numbers = range(len(token_of))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([token_of[number] for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in control else gguf.TokenType.NORMAL for n in numbers])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def head_size(config):
    return config["hidden_size"] // config["num_attention_heads"]


def interleave_heads(weights, size):
    """Rotary pairs lie half a head apart in the source, and side by side in llama.cpp."""
    within_head = np.arange(size).reshape(2, -1).T.ravel()
    head_starts = np.arange(0, len(weights), size)
    return weights[np.add.outer(head_starts, within_head).ravel()]


def write_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source_name, stored in load_file(folder / "model.safetensors").items():
        name = names.get_name(source_name, try_suffixes=[".weight"])
        weights = stored.astype(np.float32)
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = interleave_heads(weights, head_size(config))
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, QUANTIZATION), raw_dtype=QUANTIZATION)


def main(repository, output):
    folder = Path(snapshot_download(repository, allow_patterns=FILES))
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    writer = gguf.GGUFWriter(output, "llama")
    write_shape(writer, config)
    write_vocabulary(writer, folder)
    write_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
