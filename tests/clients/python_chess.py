"""Drives the engine with the real python-chess client: python python_chess.py PATH/TO/marchant"""

import logging
import sys
import unittest

import chess
import chess.engine

BINARY = sys.argv.pop(1)


class PythonChess(unittest.TestCase):
    def setUp(self):
        # python-chess only logs a malformed line or an illegal principal variation.
        self.enterContext(self.assertNoLogs("chess.engine", logging.WARNING))
        self.engine = self.enterContext(chess.engine.SimpleEngine.popen_uci(BINARY))

    def play_out(self, board, limit, **how):
        while not board.is_game_over(claim_draw=True):
            result = self.engine.play(board, limit, info=chess.engine.INFO_ALL, **how)
            self.assertEqual(result.info["pv"][0], result.move)
            board.push(result.move)
            yield result

    def test_a_game_with_pondering(self):
        opponent = self.enterContext(chess.engine.SimpleEngine.popen_uci(BINARY))
        board, limit, hits, misses = chess.Board(), chess.engine.Limit(nodes=5000), 0, 0
        for result in self.play_out(board, limit, ponder=True):
            if board.is_game_over(claim_draw=True):
                break
            reply = opponent.play(board, limit).move
            hits, misses = hits + (reply == result.ponder), misses + (reply != result.ponder)
            board.push(reply)
        self.assertTrue(hits > 0 and misses > 0)

    def test_a_chess960_game_with_castling(self):
        board = chess.Board.from_chess960_pos(0)
        limit = chess.engine.Limit(nodes=3000)
        castle = chess.Move.from_uci("g1h1")
        cleared = chess.Board("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNR1KR w Hh - 0 1", chess960=True)
        self.assertEqual(self.engine.play(cleared, limit, root_moves=[castle]).move, castle)
        self.assertGreater(len(list(self.play_out(board, limit))), 10)

    def test_multipv_analysis(self):
        self.engine.configure({"UCI_ShowWDL": True, "Threads": 2, "Hash": 32, "Player": "full-width"})
        lines = self.engine.analyse(chess.Board(), chess.engine.Limit(depth=6), multipv=4)
        scores = [line["score"].white() for line in lines]
        self.assertEqual(len({line["pv"][0] for line in lines}), 4)
        self.assertEqual(scores, sorted(scores, reverse=True))
        self.assertEqual(lines[0]["wdl"].white().total(), 1000)


if __name__ == "__main__":
    unittest.main()
