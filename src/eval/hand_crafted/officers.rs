//! What knights, bishops, rooks and queens report of their own activity.

use shakmaty::attacks::king_attacks;

use super::terms::*;
use crate::chess::{
    AttackMap, Bitboard, Color, Position, Role, Square, ahead_of, beside, bishop_attacks, files_of, forward,
    role_index, steps,
};

/// What the officers aim at the enemy king.
#[derive(Default, Clone, Copy)]
pub(super) struct Siege {
    pub(super) attackers: usize,
    /// Attacks on the squares around it.
    pub(super) attacks: usize,
}

/// What all of one side's officers judge by.
struct Terrain {
    /// Where a piece could usefully go.
    open: Bitboard,
    king_zone: Bitboard,
    outposts: Bitboard,
    blocked_pawns: Bitboard,
}

/// The three by three squares around a king, moved in from the edge.
#[inline(always)]
pub(super) fn king_zone(king: Square) -> Bitboard {
    let centre = Square::new(king.rank().to_u32().clamp(1, 6) * 8 + king.file().to_u32().clamp(1, 6));
    king_attacks(centre).with(centre)
}

#[inline(always)]
pub(super) fn report(position: &Position, attacks: &AttackMap, us: Color, sink: &mut impl EvalSink) -> Siege {
    let pawns = position.pieces(us, Role::Pawn);
    let their_path = ahead_of(!us, position.pieces(!us, Role::Pawn));
    let blocked_pawns = pawns & forward(!us, position.occupied());
    let terrain = Terrain {
        open: !(attacks.coverage[!us].by_role.pawn | blocked_pawns | position.pieces(us, Role::King)),
        king_zone: king_zone(position.king(!us)),
        outposts: !beside(their_path) & Bitboard(us.fold_wb(0x0000_ffff_ff00_0000, 0x0000_00ff_ffff_0000)),
        blocked_pawns,
    };
    let mut siege = Siege::default();
    of_role(position, attacks, us, Role::Knight, &terrain, &mut siege, sink);
    of_role(position, attacks, us, Role::Bishop, &terrain, &mut siege, sink);
    of_role(position, attacks, us, Role::Rook, &terrain, &mut siege, sink);
    of_role(position, attacks, us, Role::Queen, &terrain, &mut siege, sink);

    // Squares in the centre and behind its own pawns, which matter the more pieces there are to use them.
    let home = Bitboard(us.fold_wb(0x0000_0000_3c3c_3c00, 0x003c_3c3c_0000_0000));
    let space = home & ahead_of(!us, pawns) & !attacks.coverage[!us].any;
    sink.add(us, SPACE, ((position.side(us) & !pawns).count()).min(8), space.count() as i32);
    siege
}

#[inline(always)]
fn of_role(
    position: &Position,
    attacks: &AttackMap,
    us: Color,
    role: Role,
    terrain: &Terrain,
    siege: &mut Siege,
    sink: &mut impl EvalSink,
) {
    let (pieces, pawns, index) = (position.pieces(us, role), position.pieces(us, Role::Pawn), role_index(role) - 1);
    let supported = attacks.coverage[us].by_role.pawn;
    sink.add(us, WITH_PAWNS, index * 9 + pawns.count().min(8), pieces.count() as i32);
    sink.add(us, PAIR, index, i32::from(pieces.more_than_one()));
    for square in pieces {
        let reach = attacks.from(square);
        sink.add(us, MOBILITY, index * 28 + (reach & terrain.open).count(), 1);
        sink.add(
            us,
            FREE_SQUARES,
            index * 4 + (reach & !position.side(us) & !attacks.coverage[!us].any).count().min(3),
            1,
        );
        sink.add(us, NEAR_OWN_KING, index * 8 + steps(position.king(us), square), 1);
        sink.add(us, NEAR_ENEMY_KING, index * 8 + steps(position.king(!us), square), 1);
        let on_zone = (reach & terrain.king_zone).count();
        sink.add(us, ZONE_ATTACKS, index * 4 + on_zone.min(3), 1);
        siege.attackers += usize::from(on_zone > 0);
        siege.attacks += on_zone;

        if matches!(role, Role::Knight | Role::Bishop) {
            let case = if terrain.outposts.contains(square) {
                2 + usize::from(supported.contains(square))
            } else {
                usize::from((reach & terrain.outposts & supported & !position.side(us)).any())
            };
            sink.add(us, OUTPOST, index * 4 + case, 1);
            sink.add(us, BEHIND_PAWN, index, i32::from(forward(!us, position.role(Role::Pawn)).contains(square)));
        }
        if role == Role::Bishop {
            let shade = if square.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
            sink.add(
                us,
                BISHOP_PAWNS,
                (pawns & shade).count().min(7) * 4 + (terrain.blocked_pawns & shade).count().min(3),
                1,
            );
            let through_pieces = bishop_attacks(square, position.role(Role::Pawn));
            sink.add(
                us,
                BISHOP_DIAGONALS,
                (through_pieces & Bitboard::CENTER).count().min(2) * 2
                    + usize::from((through_pieces & terrain.king_zone).any()),
                1,
            );
        }
        if role == Role::Rook {
            let file = files_of(square.into());
            let facts = [pawns, position.pieces(!us, Role::Pawn), terrain.king_zone, position.pieces(!us, Role::Queen)]
                .map(|squares| usize::from((squares & file).any()));
            sink.add(us, ROOK_FILE, facts[0] + 2 * facts[1] + 4 * facts[2] + 8 * facts[3], 1);
            sink.add(
                us,
                ROOK_LINKS,
                usize::from(position.castling_rooks().contains(square)) * 2 + usize::from((reach & pieces).any()),
                1,
            );
        }
    }
}
