"""Prints 100 random four-piece positions that White, to move, wins: python won_endings.py SYZYGY_FOLDER"""

import random
import sys

import chess
import chess.syzygy


def main(folder: str) -> None:
    chance = random.Random(1)
    found = 0
    with chess.syzygy.open_tablebase(folder) as tables:
        while found < 100:
            board = chess.Board(None)
            for square, symbol in zip(chance.sample(chess.SQUARES, 4), ["K", "k", *chance.choices("PNBRQpnbrq", k=2)]):
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            if board.is_valid() and tables.probe_wdl(board) == 2:
                print(board.fen())
                found += 1


if __name__ == "__main__":
    main(sys.argv[1])
