//! The bench positions: an opening, a middlegame and a later position from each of eight engine games.

use crate::chess::Game;
use crate::error::Result;

const FENS: [&str; 24] = [
    "r3kbnr/1pp2ppp/p1np1q2/4p3/B3P3/2P2Q1P/PP1P1PP1/RNB1K2R w KQkq - 1 8",
    "1k1r4/1pp1npR1/p1np2r1/4p2p/B3P3/2PP1N2/PP3PP1/R3K3 w Q - 2 19",
    "8/2p2k2/p1p2p2/2P1p1n1/4P3/3KN1P1/PP6/8 w - - 3 36",
    "r3kbnr/pp1q1ppp/2np4/3NpP2/8/8/PPP2PPP/R1BQKB1R b KQkq - 2 8",
    "2r2rk1/4bppp/3p4/pp1Bp3/P1n5/2PRB3/1PK2PPP/7R b - - 0 20",
    "4B1k1/8/3p4/p7/4P3/1KP2P2/7b/8 b - - 1 38",
    "rnbqk2r/1p2bppp/p3pn2/8/3P4/1B3N2/PP3PPP/RNBQ1RK1 w kq - 1 9",
    "2r1r1k1/b4ppp/p3bn2/3p4/N4B2/1N5P/PP3PP1/3RR1K1 w - - 4 21",
    "3k2r1/8/p3R2K/3p4/6r1/6P1/P3RP2/8 w - - 1 41",
    "rnbq1rk1/1ppn1pbp/3p2p1/p2Pp3/2P1P2P/2N1BN2/PP3PP1/R2QKB1R b KQ - 0 9",
    "r4rk1/1p2qpb1/2p3p1/p1pPp2n/2P1P2P/P1N4N/1P3P2/1K1Q2RR b - - 1 22",
    "8/5pk1/7r/p3p1pP/PqN1Pb2/2R5/1PQ2P2/1K6 b - - 0 43",
    "r2qkb1r/pb3ppp/1pp1pn2/1B6/3P4/5N2/PPP2PPP/R1BQ1RK1 w kq - 0 10",
    "5rk1/p4ppp/Bp2p3/2b5/8/4P2P/PPP5/3rRK2 w - - 0 23",
    "8/2R2p2/4p1k1/2p3pp/8/r6P/4BK2/8 w - - 2 46",
    "rnb1k2r/ppppqppp/8/8/1NP5/5NP1/PP2PP1P/R2QKB1R b KQkq - 0 10",
    "r1r3k1/1p3ppp/3pb3/pNn5/8/6P1/1PR1PPBP/R3K3 b - - 7 24",
    "8/8/8/4k1np/p3P3/4K1P1/3N4/8 b - - 3 48",
    "rn2k1nr/pp3p1p/2p1p1p1/q3P3/2pP4/2P3Q1/P3NPPP/R1B1K2R w KQkq - 0 11",
    "6rr/pk1n1p2/qpp1p3/3nP1pp/P1pPN1P1/B1P2P2/Q4R1P/1R4K1 w - - 2 25",
    "3B1R2/7r/4p3/3pP3/4n1kP/8/6K1/8 w - - 5 51",
    "rnb1k2r/pp3ppp/4p3/2Pp4/2P5/2P2NP1/P3PP1P/R3KB1R b KQkq - 0 11",
    "2r5/3n1k1p/b1N1p1p1/2p2p2/P1p2P2/2P3P1/4P1BP/1R4K1 b - - 0 26",
    "8/8/4p3/2p1PP2/2p5/1kP4K/8/8 b - - 0 53",
];

pub(crate) fn all() -> Result<Vec<Game>> {
    FENS.into_iter().map(Game::from_fen).collect()
}
