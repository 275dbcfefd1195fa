"""A real transformers chat model, a few kilobytes large, whose weights spell one sentence."""

import itertools

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

SENTENCE = "Re8+ gives check."
TEMPLATE = "{% for m in messages %}{{ m.role }} {{ m.content }} END {% endfor %}assistant"


def build(folder, sentence=SENTENCE):
    words = ["assistant", *sentence.split(), "END", "?"]
    backend = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, chat_template=TEMPLATE)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 8, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(words), num_hidden_layers=1, eos_token_id=words.index("END"), **sizes
    )
    model = LlamaForCausalLM(config).requires_grad_(False)
    for name, weight in model.named_parameters():
        weight.fill_("norm" in name)
    model.model.embed_tokens.weight.copy_(torch.eye(len(words), 16))
    for word, following in itertools.pairwise(range(len(words))):
        model.lm_head.weight[following, word] = 1
    model.save_pretrained(folder)
    return folder
