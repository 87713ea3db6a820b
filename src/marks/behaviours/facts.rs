//! What an expression can read. Each fact is declared once, with the text that `marchant config facts` prints for it.

use super::prospect::Prospect;
use super::senses::{self as sense, FAR};
use crate::chess::{ByRole, Position, Square, relative};
use crate::error::{excerpt, nearest};
use crate::marks::Mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Truth,
    /// A number for which 0 means none, so that it can stand as a truth.
    Count,
    Number,
}

/// What must be worked out beforehand for a fact to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    Strengths,
    Identities,
    /// More of the game than the position's key and the last move hold.
    Past,
}

/// A fact's function is given the square that it is about, and the number of any signal or trail that it names.
type Read = fn(&Prospect<'_>, Square, usize) -> Mark;

#[derive(Debug)]
pub(crate) struct Declared {
    /// One that ends in `SIGNAL` or `TRAIL` stands for one fact for each of the player's.
    pub(crate) name: &'static str,
    pub(crate) kind: Type,
    pub(crate) doc: &'static str,
    need: Need,
    read: Read,
}

macro_rules! facts {
    ($($table:ident { $($(#[doc = $doc:literal])+ $name:literal: $kind:ident $(needs $need:ident)? = $read:expr;)* })*) => {
        $(const $table: &[Declared] = &[$(Declared {
            name: $name,
            kind: Type::$kind,
            doc: concat!($($doc),+).trim_ascii(),
            need: [$(Need::$need,)? Need::Nothing][0],
            read: $read,
        },)*];)*
    };
}

fn whole(number: impl TryInto<i32>) -> Mark {
    Mark(number.try_into().unwrap_or(i32::MAX).min(1_000_000) * Mark::UNIT)
}

facts! {
    OF_A_SQUARE {
        /// 1 to 8, from the piece's own side.
        "rank": Number = |p, square, _| whole(relative(p.agent.color, square).rank().to_u32() + 1);
        /// 1 to 8, from a to h.
        "file": Number = |_, square, _| whole(square.file().to_u32() + 1);
        /// Our strength on it less theirs, as in MARCH.
        "strength": Number needs Strengths = |p, square, _| p.view().diff(square);
        /// How many of our pieces attack it now. The piece itself counts.
        "friends": Count = |p, square, _| whole(p.view().attackers(p.agent.color, square));
        /// How many of theirs do.
        "enemies": Count = |p, square, _| whole(p.view().attackers(!p.agent.color, square));
        /// How many of their pawns do.
        "enemy_pawns": Count = |p, square, _| whole(p.view().pawn_attackers(!p.agent.color, square));
        /// King steps to our king. It is 8 if the king is out of sight.
        "distance.king": Number = |p, square, _| whole(sense::steps_to_king(p, p.agent.color, square));
        /// The same for theirs.
        "distance.enemy_king": Number = |p, square, _| whole(sense::steps_to_king(p, !p.agent.color, square));
        /// King steps to the nearest piece from which that signal was heard. It is 8 if none was.
        "distance.SIGNAL": Number = |p, square, signal| whole(sense::steps_to(p.agent.heard.of(signal), square).unwrap_or(FAR));
        /// How much of that trail our pieces have left on it.
        "trail.TRAIL": Count needs Past = |p, square, trail| p.view().trail(trail, p.agent.color, square);
        /// How much theirs have.
        "enemy_trail.TRAIL": Count needs Past = |p, square, trail| p.view().trail(trail, !p.agent.color, square);
    }
    OF_THE_PIECE {
        /// Its value, from `[marks.values]`.
        "value": Number = |p, _, _| p.value(p.agent.me.role);
        /// How many enemies have told it that it is threatened.
        "threats": Count = |p, _, _| whole(p.threats());
        /// How many friends have told it that it is protected.
        "protectors": Count = |p, _, _| whole(p.protectors());
        /// The value of the cheapest enemy that threatens it, or 0 if none does.
        "cheapest_threat": Count = |p, _, _| sense::cheapest_threat(p);
        /// How many squares it could move to, leaving aside pins, checks, castling and en passant.
        "mobility": Count = |p, _, _| whole(sense::mobility(p));
        /// It stands alone between its king and an enemy that would give check, both in sight.
        "pinned": Truth = |p, _, _| whole(sense::is_pinned(p));
        /// How often it has moved, in the game and then in the line that is being searched.
        "moves_made": Count needs Identities = |p, _, _| whole(p.agent.identity.moves_made);
    }
    OF_THE_MOVE {
        /// The value of the piece that it takes.
        "captures": Count = |p, _, _| sense::captured(p);
        /// It gives check to a king in sight.
        "checks": Truth = |p, _, _| whole(sense::checks(p));
        /// It promotes a pawn.
        "promotes": Truth = |p, _, _| whole(p.mv.promotion().is_some());
        /// It castles. `to` is where the king lands.
        "castles": Truth = |p, _, _| whole(p.mv.is_castle());
        /// The material that it wins once both sides have traded on `to`, cheapest piece first. A loss is negative.
        "exchange": Number = |p, _, _| p.view().exchange(p.mv, &p.lexicon.values);
        /// The total value of the enemies that the piece would attack. Their king counts as `marks.check`.
        "attacks": Count = |p, _, _| sense::attacked(p);
        /// The total value of the friends that it would protect, the king aside.
        "protects": Count = |p, _, _| sense::protected(p);
        /// It takes a piece that has just captured.
        "recaptures": Truth needs Past = |p, _, _| whole(sense::recaptures(p));
        /// How often the game has had the position that it leads to. Positions inside the search do not count.
        "repeats": Count needs Past = |p, _, _| whole(p.all.past.occurrences(&p.position().after(p.mv)));
    }
    OF_THE_INBOX {
        /// How many of that signal arrived.
        "SIGNAL": Count = |p, _, signal| whole(p.agent.heard.of(signal).count());
    }
    OF_THE_GAME {
        /// 1 with the starting pieces, and 0 with only kings and pawns.
        "phase": Number = |p, _, _| Mark(p.position().phase() * Mark::UNIT / Position::FULL_PHASE);
        /// The half-moves played so far, going by the FEN's move number.
        "ply": Number needs Past = |p, _, _| whole(sense::ply(p.position()));
        /// The value of our pieces less theirs.
        "material": Number = |p, _, _| sense::material(p);
        /// Our king is in check.
        "in_check": Truth = |p, _, _| whole(p.position().in_check() && p.position().turn() == p.agent.color);
    }
}

/// The first word of a fact's name, and the facts that can follow it.
pub(crate) const SUBJECTS: [(&str, &[Declared]); 6] = [
    ("from", OF_A_SQUARE),
    ("to", OF_A_SQUARE),
    ("me", OF_THE_PIECE),
    ("move", OF_THE_MOVE),
    ("heard", OF_THE_INBOX),
    ("game", OF_THE_GAME),
];

/// A fact whose name has been looked up.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fact {
    declared: &'static Declared,
    is_about_the_target: bool,
    is_about_a_move: bool,
    number: usize,
}

impl Fact {
    #[inline(always)]
    pub(super) fn of(self, prospect: &Prospect<'_>) -> Mark {
        let square = if self.is_about_the_target { prospect.landing } else { prospect.agent.me.square };
        (self.declared.read)(prospect, square, self.number)
    }

    pub(super) fn kind(self) -> Type {
        self.declared.kind
    }

    pub(super) fn need(self) -> Need {
        self.declared.need
    }

    #[inline(always)]
    pub(super) fn is_about_a_move(self) -> bool {
        self.is_about_a_move
    }

    pub(super) fn signal(self) -> Option<usize> {
        self.declared.name.ends_with("SIGNAL").then_some(self.number)
    }

    pub(super) fn trail(self) -> Option<usize> {
        self.declared.name.ends_with("TRAIL").then_some(self.number)
    }
}

/// What the facts mean for one player: the names of its signals and trails, and what it takes each role to be worth.
#[derive(Debug, Clone)]
pub(super) struct Lexicon {
    pub(super) signals: Vec<String>,
    pub(super) trails: Vec<String>,
    pub(super) values: ByRole<Mark>,
    /// What an attack on the king is worth.
    pub(super) check: Mark,
}

impl Lexicon {
    pub(super) fn fact(&self, name: &str) -> Result<Fact, String> {
        self.find(name).ok_or_else(|| self.complaint(name))
    }

    fn find(&self, name: &str) -> Option<Fact> {
        let (subject, rest) = name.split_once('.')?;
        SUBJECTS.iter().find(|(word, _)| *word == subject)?.1.iter().find_map(|declared| {
            let number = match self.stem_and_names(declared) {
                Some((stem, names)) => names.iter().position(|name| Some(name.as_str()) == rest.strip_prefix(stem))?,
                None => (declared.name == rest).then_some(0)?,
            };
            let is_about_the_target = subject == "to";
            Some(Fact {
                declared,
                is_about_the_target,
                is_about_a_move: is_about_the_target || subject == "move",
                number,
            })
        })
    }

    fn stem_and_names(&self, declared: &Declared) -> Option<(&'static str, &[String])> {
        let of_signals = declared.name.strip_suffix("SIGNAL").map(|stem| (stem, &self.signals[..]));
        of_signals.or_else(|| Some((declared.name.strip_suffix("TRAIL")?, &self.trails[..])))
    }

    /// The name of every fact that the player can read.
    pub(super) fn names(&self) -> Vec<String> {
        let of_one = |subject: &str, declared: &Declared| match self.stem_and_names(declared) {
            Some((stem, names)) => names.iter().map(|name| format!("{subject}.{stem}{name}")).collect(),
            None => vec![format!("{subject}.{}", declared.name)],
        };
        SUBJECTS.iter().flat_map(|(subject, facts)| facts.iter().flat_map(|fact| of_one(subject, fact))).collect()
    }

    #[cold]
    fn complaint(&self, name: &str) -> String {
        let (stem, last) = name.rsplit_once('.').unwrap_or_default();
        let lacks = match stem.rsplit('.').next() {
            Some("heard") if self.signals.is_empty() => Some("signals"),
            Some("distance") if self.signals.is_empty() && !last.contains("king") => Some("signals"),
            Some("trail" | "enemy_trail") if self.trails.is_empty() => Some("trails"),
            _ => None,
        };
        // `me.rank` is `from.rank`.
        let of_its_square =
            name.strip_prefix("me.").map(|rest| format!("from.{rest}")).filter(|own| self.find(own).is_some());
        match lacks {
            Some(table) => format!("unknown fact `{}`, since there is no [{table}.{}]", excerpt(name), excerpt(last)),
            None => format!(
                "unknown fact `{}`; the nearest is `{}`",
                excerpt(name),
                nearest(of_its_square.as_deref().unwrap_or(name), self.names().iter().map(String::as_str))
                    .unwrap_or_default()
            ),
        }
    }
}
