"""The app under the real `spaces` package on a machine with no GPU.

Scheduling, forking, pickling and the visitor's token are real. Moving weights to the card is not,
and the worker computes on the CPU. The scheduler's GPU name tells a new worker how to fail.
"""

import os
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor

import torch

torch.version.cuda = "13.0"
torch._C._cuda_init = int
torch.cuda._is_in_bad_fork = bool

import spaces.zero.torch as emulation  # noqa: E402

from glassboard.players import kinds  # noqa: E402


def start_worker(gpu):
    if gpu == "raises":
        raise RuntimeError("no such device")
    if gpu == "dies":
        threading.Timer(0.3, os._exit, [1]).start()


def build(card, folders, device, exact, real=kinds.build):
    player = real(card, folders, device, exact)
    if device != "cuda":
        return player
    with ThreadPoolExecutor() as outside_the_emulation:
        return outside_the_emulation.submit(real, card, folders, "cpu").result()


emulation.init = start_worker
emulation.move = emulation.pack = lambda **_: 0
kinds.build = build
runpy.run_path("app.py", run_name="__main__")
