//! What a piece works out from its view before it looks at any move.

use shakmaty::attacks::{between, king_attacks};

use crate::chess::{
    Bitboard, ByRole, Color, Coverage, Role, Square, ahead_of, beside, bishop_attacks, by_square, files_of, forward,
    rays, relative, rook_attacks, separation, turning,
};
use crate::marks::View;

const CENTRE_FILES: Bitboard = Bitboard(0x1818_1818_1818_1818);

pub(in crate::marks) struct Scene {
    /// Which kind of position it is: see [`stage`].
    pub(super) stage: usize,
    /// Turns the board so that we play up it, with our king on the right.
    pub(super) turn: Square,
    pub(super) ours: Army,
    pub(super) theirs: Army,
    pub(super) occupied: Bitboard,
    /// For each square: their cheapest attacker in three bits, then whether they cover it twice, and
    /// whether we cover it thrice, once, twice and with a pawn.
    pub(super) contest: [u8; 64],
    /// For each square, the eight facts of [`ground`].
    pub(super) ground: [u8; 64],
    /// For each role, the squares that a cheaper enemy attacks.
    pub(super) perilous: ByRole<Bitboard>,
    /// Where a piece would be outnumbered: for one that does not attack the square itself, and for one that does.
    pub(super) outnumbered: [Bitboard; 2],
    /// Enemies by what an attack on them means: pawns, weak pawns, minor pieces, rooks, queens, and undefended officers.
    pub(super) quarry: [Bitboard; 6],
    /// The empty squares that both sides' officers could use, in the enemy's half and in ours.
    pub(super) disputed: [Bitboard; 2],
    /// Squares by the pawns around them: see [`among_pawns`].
    pub(super) among_pawns: [Bitboard; 7],
    /// Where a pawn of ours would be passed.
    pub(super) beyond_their_pawns: Bitboard,
    /// Our knights and bishops that are still on the back rank, up to three, and four more if our king is in the centre.
    pub(super) backwardness: usize,
    /// The squares between a friend in danger and the slider that attacks it.
    pub(super) interpositions: Bitboard,
    /// Their king's neighbours, and those that it could step to.
    pub(super) king_ring: Bitboard,
    pub(super) king_flights: Bitboard,
    pub(super) at_king: Pins,
    pub(super) at_queen: Pins,
    /// Our pieces that alone stand between a friendly slider and their king, or a queen.
    pub(super) discoverers: [Bitboard; 2],
}

pub(super) struct Army {
    pub(super) all: Bitboard,
    pub(super) pieces: ByRole<Bitboard>,
    pub(super) king: Option<Square>,
    pub(super) cover: Coverage,
    passers: Bitboard,
    pub(super) foremost_passer: Option<Square>,
    /// Every square that its pawns attack now or could after advancing.
    pub(super) pawn_reach: Bitboard,
}

/// The squares from which a slider would pin something to one enemy.
#[derive(Default)]
pub(super) struct Pins {
    diagonal: Bitboard,
    straight: Bitboard,
}

impl Pins {
    #[inline(always)]
    fn to(target: Option<Square>, occupied: Bitboard, enemies: Bitboard) -> Self {
        let Some(target) = target else { return Self::default() };
        let (diagonal, straight) = (bishop_attacks(target, occupied), rook_attacks(target, occupied));
        Self {
            diagonal: bishop_attacks(target, occupied & !(diagonal & enemies)) & !diagonal,
            straight: rook_attacks(target, occupied & !(straight & enemies)) & !straight,
        }
    }

    #[inline(always)]
    pub(super) fn by(&self, role: Role) -> Bitboard {
        match role {
            Role::Bishop => self.diagonal,
            Role::Rook => self.straight,
            Role::Queen => self.diagonal | self.straight,
            Role::Pawn | Role::Knight | Role::King => Bitboard::EMPTY,
        }
    }
}

impl Army {
    #[inline(always)]
    fn new(view: &View<'_>, color: Color) -> Self {
        let pieces = ByRole::new_with(|role| view.pieces(color, role));
        let (own_path, their_path) = (ahead_of(color, pieces.pawn), ahead_of(!color, view.pieces(!color, Role::Pawn)));
        let passers = pieces.pawn & !(their_path | beside(their_path));
        let foremost_passer =
            Bitboard(color.fold_wb(passers.0, passers.0.swap_bytes())).last().map(|square| relative(color, square));
        Self {
            all: view.side(color),
            pieces,
            king: pieces.king.first(),
            cover: view.coverage(color),
            passers,
            foremost_passer,
            pawn_reach: beside(own_path),
        }
    }

    /// Its sliders that would attack `target` on an empty board.
    #[inline(always)]
    fn snipers(&self, target: Square) -> Bitboard {
        let (diagonal, straight) = rays(target);
        diagonal & (self.pieces.bishop | self.pieces.queen) | straight & (self.pieces.rook | self.pieces.queen)
    }
}

/// The pieces that alone stand between one of `targets` and one of an army's sliders.
#[inline(always)]
fn lone_blockers(targets: Bitboard, army: &Army, occupied: Bitboard) -> Bitboard {
    let mut lone = Bitboard::EMPTY;
    for target in targets {
        for sniper in army.snipers(target) {
            let blockers = between(target, sniper) & occupied;
            lone |= if blockers.more_than_one() { Bitboard::EMPTY } else { blockers };
        }
    }
    lone
}

#[inline(always)]
fn contest(ours: &Coverage, theirs: &Coverage) -> [u8; 64] {
    let ByRole { pawn, knight, bishop, rook, queen, .. } = theirs.by_role;
    let minor = (knight | bishop) & !pawn;
    let rook = rook & !(pawn | minor);
    let queen = queen & !(pawn | minor | rook);
    let king = theirs.any & !(pawn | minor | rook | queen);
    // Pawn 1, minor piece 2, rook 3, queen 4 and king 5, bit by bit.
    by_square([
        pawn | rook | king,
        minor | rook,
        queen | king,
        theirs.twice,
        ours.thrice,
        ours.any,
        ours.twice,
        ours.by_role.pawn,
    ])
}

#[inline(always)]
fn ground(us: Color, ours: &Army, theirs: &Army, occupied: Bitboard) -> [u8; 64] {
    let their_pushes = forward(!us, forward(!us, theirs.pieces.pawn) & !occupied);
    by_square([
        !files_of(ours.pieces.pawn),
        !files_of(theirs.pieces.pawn),
        !theirs.pawn_reach,
        beside(their_pushes),
        forward(us, ours.pieces.pawn),
        forward(!us, theirs.pieces.pawn),
        ahead_of(!us, theirs.passers),
        ahead_of(!us, ours.passers) | ahead_of(us, theirs.passers),
    ])
}

/// Where a pawn would stand beside a friend, defend one, or have one that could still come up; and where it would stand
/// beside an enemy pawn, attack one, be a step from attacking one, or be a step from blocking one.
#[inline(always)]
fn among_pawns(us: Color, ours: &Army, theirs: Bitboard) -> [Bitboard; 7] {
    let [by_friend, by_enemy] = [ours.pieces.pawn, theirs].map(beside);
    let back = |squares: Bitboard| forward(!us, squares);
    [by_friend, back(by_friend), ours.pawn_reach, by_enemy, back(by_enemy), back(back(by_enemy)), back(back(theirs))]
}

/// The kinds of position that have weights of their own.
pub(super) const STAGES: usize = 8;

/// An ending, and a late middlegame without and with our queen. Then, with most pieces on: our king in the centre, early
/// or later; the kings on opposite wings; and on the same wing, in an open or a closed position.
#[inline(always)]
fn stage(view: &View<'_>, ours: &Army, theirs: &Army) -> usize {
    const QUEENSIDE: Bitboard = Bitboard(0x0f0f_0f0f_0f0f_0f0f);
    match view.phase() {
        ..=7 => 0,
        8..=16 => 1 + usize::from(ours.pieces.queen.any()),
        phase if (ours.pieces.king & CENTRE_FILES).any() => 3 + usize::from(phase < 23),
        _ if ((ours.pieces.king | theirs.pieces.king) & QUEENSIDE).count() == 1 => 5,
        _ => 6 + usize::from((ours.pieces.pawn | theirs.pieces.pawn).count() >= 13),
    }
}

impl Scene {
    #[inline(always)]
    pub(super) fn new(view: &View<'_>) -> Self {
        let (mut scene, us) = (Self::of_tactics(view), view.us());
        let (ours, theirs, occupied) = (&scene.ours, &scene.theirs, scene.occupied);
        let (their_pawns, their_half) = (theirs.pieces.pawn, Bitboard(us.fold_wb(0xffff_ffff_0000_0000, 0xffff_ffff)));
        let disputed = !occupied & theirs.cover.any & !theirs.cover.by_role.pawn & !ours.cover.by_role.pawn;
        let undeveloped = (ours.pieces.knight | ours.pieces.bishop) & Bitboard::from_rank(us.backrank());
        scene.stage = stage(view, ours, theirs);
        scene.turn = turning(us, ours.king.unwrap_or(Square::E1));
        scene.ground = ground(us, ours, theirs, occupied);
        scene.backwardness = undeveloped.count().min(3) + 4 * usize::from((ours.pieces.king & CENTRE_FILES).any());
        scene.disputed = [disputed & their_half, disputed & !their_half];
        scene.among_pawns = among_pawns(us, ours, their_pawns);
        scene.beyond_their_pawns = !(theirs.pawn_reach | ahead_of(!us, their_pawns));
        scene.at_king = Pins::to(theirs.king, occupied, theirs.all);
        scene.at_queen = Pins::to(theirs.pieces.queen.single_square(), occupied, theirs.all);
        scene
    }

    /// Only who attacks and defends what, which is all that the network's tables read. The rest is left empty.
    #[inline(always)]
    pub(in crate::marks) fn of_tactics(view: &View<'_>) -> Self {
        let us = view.us();
        let (ours, theirs, occupied) = (Army::new(view, us), Army::new(view, !us), view.occupied());
        let by_pawn = theirs.cover.by_role.pawn;
        let by_minor = by_pawn | theirs.cover.by_role.knight | theirs.cover.by_role.bishop;
        let perilous = ByRole {
            pawn: Bitboard::EMPTY,
            knight: by_pawn,
            bishop: by_pawn,
            rook: by_minor,
            queen: by_minor | theirs.cover.by_role.rook,
            king: theirs.cover.any,
        };

        let endangered = ours.all & theirs.cover.any & !ours.cover.any
            | ours.pieces.rook & perilous.rook
            | ours.pieces.queen & perilous.queen;
        let mut interpositions = Bitboard::EMPTY;
        for friend in endangered {
            for path in theirs.snipers(friend).into_iter().map(|sniper| between(friend, sniper)) {
                interpositions |= if (path & occupied).is_empty() { path } else { Bitboard::EMPTY };
            }
        }
        let king_ring = theirs.king.map_or(Bitboard::EMPTY, king_attacks);
        let uncovering = |targets: Bitboard| lone_blockers(targets, &ours, occupied) & ours.all;
        let (ByRole { pawn, knight, bishop, rook, queen, .. }, loose) = (theirs.pieces, !theirs.cover.any);
        let weak_pawns = pawn & !theirs.cover.twice & !theirs.cover.by_role.pawn & (loose | ours.cover.any);
        Self {
            stage: 0,
            turn: Square::A1,
            occupied,
            contest: contest(&ours.cover, &theirs.cover),
            ground: [0; 64],
            perilous,
            outnumbered: [
                theirs.cover.any & !ours.cover.any
                    | theirs.cover.twice & !ours.cover.twice & !ours.cover.by_role.pawn
                    | theirs.cover.thrice & !ours.cover.thrice,
                theirs.cover.any & !ours.cover.twice
                    | theirs.cover.twice & !ours.cover.thrice & !ours.cover.by_role.pawn,
            ],
            backwardness: 0,
            quarry: [pawn, weak_pawns, knight | bishop, rook, queen, (knight | bishop | rook | queen) & loose],
            disputed: [Bitboard::EMPTY; 2],
            among_pawns: [Bitboard::EMPTY; 7],
            beyond_their_pawns: Bitboard::EMPTY,
            interpositions,
            king_ring,
            king_flights: king_ring & !theirs.all & !ours.cover.any,
            at_king: Pins::default(),
            at_queen: Pins::default(),
            discoverers: [uncovering(theirs.pieces.king), uncovering(queen)],
            ours,
            theirs,
        }
    }

    /// A square's number on the turned board.
    #[inline(always)]
    pub(super) fn number(&self, square: Square) -> usize {
        square.xor(self.turn).to_usize()
    }

    /// How many of these squares a piece of this role could go to unharmed by a cheaper enemy, up to 19.
    #[inline(always)]
    pub(super) fn mobility(&self, role: Role, squares: Bitboard) -> usize {
        (squares & !self.ours.all & !*self.perilous.get(role)).count().min(19)
    }

    /// Which of 64 offsets from their king this is, from 1, or 0 if the king is out of sight.
    #[inline(always)]
    pub(super) fn bearing(&self, square: Square) -> usize {
        self.theirs.king.map_or(0, |king| 1 + separation(king, square))
    }
}
