"""Train a short LCM with the token-order loss and one without it, for the same number of steps."""

from dataclasses import replace

from training import command
from training.lcm.__main__ import ORDER_SHARE, recipe

_STEPS = 500


def compare(run: command.Run) -> None:
    for name, share in (("with-token-order", ORDER_SHARE), ("next-token-alone", 0.0)):
        print(name)
        (run.out / name).mkdir(exist_ok=True)
        recipe(replace(run, out=run.out / name), share, _STEPS)


if __name__ == "__main__":
    command.main("ablation", compare)
