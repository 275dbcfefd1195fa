"""Reading games, and Stockfish's labels for them."""

import chess
import pytest

from training import games, labels
from training.dagger import traces
from training.moves import MOVES
from training.teacher import MATE, teacher

FREE_QUEEN = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"


def test_only_standard_games_from_the_start_are_read_and_each_once(tmp_path, capsys):
    path = tmp_path / "mixed.pgn"
    texts = [
        '[White "Müller"]\n[Result "0-1"]\n\n1. e4 (1. d4 Ke3) 1... e5 {fine} 2. Nf3 0-1',
        '[Result "0-1"]\n\n1. e4 e5 2. Nf3 0-1',
        '[Variant "Atomic"]\n\n1. e4 e5 *',
        '[Variant "Sittuyin"]\n\n1. e4 e5 *',
        f'[FEN "{MATE_IN_ONE}"]\n\n1. Ra8# 1-0',
        '[Event "Illegal"]\n\n1. e4 Ke3 *',
        '[Event "Null"]\n\n1. e4 -- 2. d4 *',
    ]
    path.write_bytes("\n\n".join(texts).replace("\n", "\r\n").encode("latin-1"))
    assert games.read([path]) == ([games.Played(("e2e4", "e7e5", "g1f3"), chess.BLACK)], [])
    assert "Skipped 5 games" in capsys.readouterr().out


def test_files_as_people_have_them_give_legal_games(shared):
    training, held_out = games.read(sorted((shared / "data" / "pgn").glob("*.pgn")))
    assert len(training) > 50
    for game in training + held_out:
        board = chess.Board()
        for move in game.moves:
            assert move in MOVES and board.push_uci(move)


def test_held_out_games_are_apart_from_the_training_games(pgn, boards):
    training, held_out = games.read([pgn, pgn])
    assert held_out and len(training) + len(held_out) == len(boards)
    assert not {game.moves for game in training} & {game.moves for game in held_out}


def test_every_legal_move_of_every_position_is_labelled(pgn, tmp_path):
    people = games.read([pgn])[0][-5:]
    found = labels.labelled(people, 5, 0, tmp_path)
    assert [game.by_people for game in found] == [True] * 5 + [False] * 5
    for labelled in found:
        board = chess.Board()
        for move in labelled.game.moves:
            board.push_uci(move)
        for position in reversed(labelled.positions):
            board.pop()
            assert position.fen == board.fen()
            assert sorted(MOVES[n] for n in position.moves) == sorted(map(str, board.legal_moves))
            assert list(position.scores) == sorted(position.scores, reverse=True)
    assert labels.labelled(people, 5, 0, tmp_path / "again") == found
    assert labels.labelled(people, 5, 1, tmp_path) != found


@pytest.mark.parametrize("mirror", [False, True])
def test_scores_are_the_movers(mirror):
    queen, mate = (chess.Board(fen) for fen in (FREE_QUEEN, MATE_IN_ONE))
    if mirror:
        queen, mate = queen.mirror(), mate.mirror()
    with teacher() as stockfish:
        taking, mating = traces.relabel(stockfish, queen), traces.relabel(stockfish, mate)
    assert taking.best_move == MOVES[taking.position.moves[0]] == ("f6h5" if mirror else "f3h4")
    assert taking.position.scores[0] > 500
    assert mating.position.scores[0] == MATE - 10
    assert mating.text.startswith(f" {mating.best_move}: #1 (line: ) ;")
