"""A tokenizer with one token for each piece of a FEN, and five for each candidate of a trace.

It writes each piece's square beside it, so that the model need not count along the ranks. A trace
decodes back to its text; a prompt does not.
"""

from functools import cache
from itertools import product

import chess
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from glassboard.players.dagger.trace import COMMIT, UCI
from training import fen
from training.dagger.traces import written_score
from training.embedding import Traits, move_traits, square_traits
from training.moves import MOVES
from training.teacher import MATE

END = 0
FIRST_MOVE = 2

_SPECIAL = {"eos_token": "<|endoftext|>", "unk_token": "<|unknown|>"}
_PROMPT_END = [" moves:", " \nAnalyze:"]
_LETTERS = "KQRBNPkqrbnp"
_IN_FEN = r"(?=\S* [wb] )"
_REWRITES = [
    ("^FEN: ", ""),
    *((f"{count}{_IN_FEN}", "." * count) for count in range(1, 9)),
    *(
        (rf"[{_LETTERS}]\K(?=[{_LETTERS}.]{{{7 - file}}}(/\S*)? [wb] )", f"@{name}")
        for file, name in enumerate(chess.FILE_NAMES)
    ),
    *(
        (rf"@[a-h]\K(?=[^/ ]*(/[^/ ]*){{{rank}}} [wb] )", name)
        for rank, name in enumerate(chess.RANK_NAMES)
    ),
    *((rf"@[a-h][1-8]\K(?=\S* {side} )", side) for side in "wb"),
    (rf"[./]{_IN_FEN}| \S+ \d+ \d+(?= moves:)", ""),
]
_TOKEN = rf".@...| {UCI.pattern}|: \S+ \(line:| \) ;| {COMMIT}| [wb] \S+| moves:| \nAnalyze:"


def vocabulary() -> dict[str, Traits]:
    """Every token with its traits."""
    tokens: dict[str, Traits] = {token: [token] for token in _SPECIAL.values()}
    tokens |= {f" {move}": [move, *move_traits(chess.Move.from_uci(move))] for move in MOVES}
    tokens |= {token: [token] for token in (*_PROMPT_END, " ) ;", f" {COMMIT}")}
    for score in range(-MATE, MATE + 1, 10):
        bands = [("score", width, score // width) for width in (50, 200, MATE + 1)]
        tokens[f": {written_score(score)} (line:"] = [written_score(score), *bands]
    for side, *rights in product("wb", *((right, "") for right in "KQkq")):
        tokens[f" {side} {''.join(rights) or '-'}"] = [("turn", side), ("rights", side, *rights)]
    for side, letter, square in product("wb", _LETTERS, chess.SQUARES):
        own = letter.isupper() == (side == "w")
        traits = [(letter, own), (letter, own, square), *square_traits(("on", own), square)]
        # A piece of the mover's shares a vector with the moves from its square; any other, to it.
        traits.append(("from" if own else "to", square))
        tokens[_piece_token(letter, square, side)] = traits
    return tokens


def build() -> PreTrainedTokenizerFast:
    tokenizer = Tokenizer(models.WordLevel(_ids(), _SPECIAL["unk_token"]))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Replace(Regex(pattern), text) for pattern, text in _REWRITES]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_TOKEN), "isolated")
    tokenizer.decoder = decoders.Fuse()
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL)


def prompt_ids(text: str) -> list[int]:
    """What the tokenizer makes of a FEN's prompt, in a tenth of the time."""
    _, side, rights, *_ = text.split()
    tokens = [_piece_token(letter, square, side) for letter, square in fen.pieces(text)]
    ids = _ids()
    return [ids[token] for token in (*tokens, f" {side} {rights}", *_PROMPT_END)]


def _piece_token(letter: str, square: chess.Square, side: str) -> str:
    return f"{letter}@{chess.SQUARE_NAMES[square]}{side}"


@cache
def _ids() -> dict[str, int]:
    return {token: number for number, token in enumerate(vocabulary())}
