"""Model-written sentences about five positions, true and false, each to be checked on its own."""

import chess

from glassboard.explain.tree import Rollout, SideLine

ARTICLE = "3qk2r/r1p1bppp/p2p4/1p6/8/1Q3N2/PPP2PPP/R3R1K1 w k - 0 19"
PINNED = "1. e4 e5 2. Nf3 d6 3. Bb5+ Nc6 4. d4"
SCHOLAR = "1. e4 e5 2. Bc4 Nc6 3. Qh5"
BLUNDER = "1. d4 d5 2. Qd3 Nf6"
LADDER = "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 30"

# The main line, each side line with the ply that it replaces, the win chance and the mate.
LINES = {
    ARTICLE: ("Rxe7+ Qxe7 Re1 Qxe1+ Nxe1", {1: "Kxe7 Qe3+ Kf8 Qxa7"}, 0.85, None),
    PINNED: ("exd4 Nxd4 Bd7 Nc3 Nxd4", {}, 0.45, None),
    SCHOLAR: ("g6 Qf3 Nf6", {0: "Nf6 Qxf7#"}, 0.53, None),
    BLUNDER: ("Qxh7 Rxh7", {}, 0.03, None),
    LADDER: ("Re8+ Rxe8 Rxe8#", {}, 1.0, 2),
}


def rollout_of(game, source):
    """A fixed rollout, so that these cases do not depend on the version of Stockfish."""

    def uci(sans):
        board = game.board()
        return [board.push_san(san).uci() for san in sans]

    main, others, chance, mate = LINES[source]
    sides = [
        SideLine(ply, uci(main.split()[:ply] + line.split())[ply:], "human", 0.3, 0.02, -900, None)
        for ply, line in others.items()
    ]
    fen = chess.Board.fen(game.board())
    return Rollout(
        fen, uci(main.split()), sides, True, "", chance, 0, mate, False, 0.0, None, 1500, []
    )


TRUE = {
    ARTICLE: """
        The best move is Rxe7+, sacrificing the rook to draw the queen onto the e-file.
        If Qxe7 as a response, we have Re1, pinning the queen to the king and winning material.
        If Kxe7, we have a follow-up fork, with Qe3+ winning the undefended a7 rook.
        After 19. Rxe7+ Qxe7 20. Re1, it's important that the knight defends the rook.
        19...Kxe7 loses to 20. Qe3+, a fork of king and rook.
        After 19. ♖xe7+ ♛xe7 20. ♖e1 the black queen is pinned.
        **Rxe7+** takes the bishop with check.
        The rook captures the bishop on e7 and gives check.
        The bishop on e7 is pinned by the rook on e1.
        The bishop on e7 cannot move because it is pinned to the king.
        Black's rook on a7 is undefended.
        None of Black's pieces defends the rook on a7.
        White's queen on b3 attacks the pawn on f7, which is defended by the king.
        White wins the queen after Rxe7+ Qxe7 Re1.
        Rxe7+ wins material.
        Rxe7+ forces Black to respond by taking the rook.
        After Rxe7+ Qxe7, Re1 pins the queen, while Kxe7 runs into Qe3+.
        Black must recapture with the queen or the king.
        After Rxe7+ Kxe7 Qe3+ Kf8, the queen takes the rook on a7.
        After Rxe7+ Kxe7, Qe3+ forces the king to move, winning the rook.
        Instead of Rxe7+, White could also play Nd4.
        Nd4 does not attack the queen.
        Rxe7+ is check but not mate.
        White is winning.
        The e-file is open.
        White is down a pawn.
        A pinned piece cannot capture the queen.
        The e4 square is empty.
        Nd4 does not create a discovered check, double check, or a skewer.
        The knight can move to d4, e5, or g5.
        Rxe7+ forces Black to either capture the rook or lose.
        Rxe7+ leaves the rook vulnerable to capture.
        White would like to put a knight on f5.
        White plays e1e7, taking a bishop.
        The knight on f3 covers e5 and d4.
        After Rxe7+ Qxe7 Re1 Qxe1+, the knight recaptures on e1.
        The black king is stuck in the centre, and White has the initiative.
    """,
    PINNED: """
        The knight on c6 is pinned to the king by the bishop on b5.
        Black cannot play Nxd4, since the knight is pinned.
        Nxd4 is illegal.
        The knight on c6 cannot take on d4.
        d4 attacks the pawn on e5.
        Black takes on d4 with the e-pawn, and White recaptures with the knight.
        After exd4 Nxd4 Bd7, the knight on c6 is no longer pinned.
        After 4...exd4 5. Nxd4, White threatens to take the knight on c6.
        Black can also play a6, attacking the bishop.
        Bd7 breaks the pin.
        White is ready to castle, and O-O would be natural.
        White's 3. Bb5+ was met by 3...Nc6.
    """,
    SCHOLAR: """
        White threatens Qxf7#.
        White is threatening mate on f7.
        The queen and the bishop both attack f7.
        Qh5 attacks the pawn on e5, which the knight on c6 defends.
        g6 attacks the queen and stops Qxf7#.
        After g6 Qf3, White again threatens mate with Qxf7#.
        Nf6 attacks the queen but allows Qxf7#.
        Nf6 loses to Qxf7#.
        3...Nf6?? 4. Qxf7# is checkmate.
        Black is not in check.
        After g6 the queen retreats to f3.
        The f7 pawn is defended only by the king.
    """,
    BLUNDER: """
        Qxh7 loses the queen to Rxh7.
        Qxh7 takes a pawn, but the rook on h8 captures the queen.
        After Qxh7, the queen is attacked by the rook and the knight.
        After Qxh7 the queen is hanging.
        After Qxh7 Rxh7, Black is winning.
        Qxh7 hangs the queen.
        The pawn on h7 is defended by the knight on f6 and the rook on h8.
    """,
    LADDER: """
        White mates in two with Re8+.
        Re8+ leads to a back-rank mate.
        After Re8+, Rxe8 is the only legal move.
        30. Re8+ Rxe8 31. Rxe8# is mate.
        White has a forced mate in 2.
        White's rooks form a battery on the e-file.
        Re8+ sacrifices a rook.
        White is up a rook.
        White has two rooks, and Black has no queen.
    """,
}

FALSE = {
    ARTICLE: """
        Rxe7# ends the game.
        Rxe7+ is checkmate.
        After Rxe7+ the black queen is in check.
        Rxe7+ captures the knight.
        Rxe7+ forks the king and the queen.
        Black plays Rxe7+.
        After Rxe7+ Qxe7, Re1 pins the queen to the rook.
        After Rxe7+ Qxe7, Re1 skewers the queen to the king.
        After Rxe7+ Qxe7, Qxa7 wins the rook.
        19. Rxe7+ Qxe7 20. Nxe7 wins.
        19. Rxe7+ Re1 is strong.
        After Rxe7+ Kxe7 Qe3+, the queen attacks the rook on h8.
        White's rook on a7 is undefended.
        The rook on h8 is defended by the queen.
        The knight on f6 is strong.
        There is a black knight on f3.
        The bishop on e7 is not pinned.
        The bishop on e7 is hanging.
        Nd4 attacks the queen.
        Nd4 wins the queen.
        Nd4 threatens mate.
        Nd4+ is strong.
        Nxd4 is strong.
        Nd4 is the best move.
        Black is winning.
        White is up a rook.
        The black king is in check.
        The d6 pawn is a passed pawn, and White has a passed pawn on c2.
        Rxe7+ leads to mate in three.
        White cannot play Nd4.
        Rxe7+ does not give check.
        Rxe7+ is a discovered check.
        After Rxe7+ Qxe7 Re1, the rook on e1 is undefended.
        White's bishop is active.
        Nd4 forces the king to move.
        The king is on g8.
        The knight can move to d4, d5, or g5.
        Rxe7+ is an exchange of a knight for a pawn.
    """,
    PINNED: """
        Black can play Nxd4.
        Black's knight can take on d4.
        The knight on c6 is pinned to the queen.
        exd4 is illegal.
        After exd4 Nxd4 Bd7, the bishop pins the knight on c6 to the king.
        Black castles kingside.
        e4 attacks the knight.
    """,
    SCHOLAR: """
        White threatens mate on h7.
        Black threatens mate.
        g6 attacks the bishop.
        After g6, Qxf7# follows.
        After g6, White threatens mate.
        The queen and the knight both attack f7.
        After g6 the queen retreats to a3.
        Nf6 is the best move.
    """,
    BLUNDER: """
        Qxh7 wins a rook.
        After Qxh7 Rxh7, White has won a piece.
        Qxh7 loses a rook.
        After Qxh7 Rxh7, White is better.
        After Qxh7, the bishop takes the queen.
        The pawn on h7 is undefended.
        Qxh7 gives check.
    """,
    LADDER: """
        White mates in three with Re8+.
        Re8+ is mate.
        Black has a forced mate.
        After Re8+, the king escapes to f8.
        White is down a rook.
        Black has two rooks.
        After Re8+ Rxe8 Rxe8 it is stalemate.
    """,
}
