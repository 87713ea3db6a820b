//! What each message was worth: how a mark, or the evaluation, changes when it is left out of the Board's sum.

use serde::{Deserialize, Serialize};

use super::message::Route;
use super::round::Answers;
use crate::board::Messages;
use crate::chess::{AttackMap, Game, Lineup, Move, Position, Score, Square};
use crate::config::Player;
use crate::marks::{Loss, MarkList, Movers, Sum, Surroundings};

/// What one `Threatened` or `Protected` message did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Influence {
    /// The sender, named for where it began the game.
    piece: String,
    /// Its FEN letter, and where it stands now.
    letter: char,
    square: String,
    kind: String,
    /// The same for the receiver.
    to_letter: char,
    to: String,
    /// The mark, or the evaluation in pawns, less what it would be without the message.
    change: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Evaluation {
    /// For the side to move.
    pub(crate) score: Score,
    /// Of every message that moved it, the greatest first.
    pub(crate) influences: Vec<Influence>,
}

impl Influence {
    /// `Nf3 threatens pe5 +0.42`, and so on.
    pub(crate) fn in_words(influences: &[Self]) -> String {
        let words = |Self { letter, square, kind, to_letter, to, change, .. }: &Self| {
            let verb = if kind == "Threatened" { "threatens" } else { "protects" };
            format!("{letter}{square} {verb} {to_letter}{to} {change:+.2}")
        };
        influences.iter().map(words).collect::<Vec<_>>().join(", ")
    }

    /// The messages that made a change, the greatest first.
    fn ranked(position: &Position, lineup: &Lineup, changes: impl Iterator<Item = (Pair, f64)>) -> Vec<Self> {
        let describe = |((from, to), change): (Pair, f64)| {
            let (sender, receiver) = (position.piece_at(from)?, position.piece_at(to)?);
            Some(Self {
                piece: lineup.at(from)?.to_string(),
                letter: sender.char(),
                square: from.to_string(),
                kind: if sender.color == receiver.color { "Protected" } else { "Threatened" }.to_owned(),
                to_letter: receiver.char(),
                to: to.to_string(),
                change,
            })
        };
        let mut influences: Vec<Self> = changes.filter(|(_, change)| *change != 0.0).filter_map(describe).collect();
        influences.sort_by(|one, other| other.change.abs().total_cmp(&one.change.abs()));
        influences
    }
}

/// What to find out about the messages of a round.
#[derive(Debug, Clone, Default)]
pub(crate) struct Inquiry {
    /// Pairs of squares between which no `Threatened` or `Protected` is to pass, either way.
    pub(crate) withheld: Vec<Pair>,
    /// A move whose mark is to have all its influences, and not just the greatest.
    pub(crate) focus: Option<Move>,
}

impl Inquiry {
    pub(super) fn routes(&self) -> Vec<Route> {
        let both_ways =
            |&(one, other): &Pair| [Route { origin: one, target: other }, Route { origin: other, target: one }];
        self.withheld.iter().flat_map(both_ways).collect()
    }
}

/// The sender's square and the receiver's.
type Pair = (Square, Square);

/// Each message, with what stands when it is left out. Two pieces that send to each other count once, under the message
/// of the cheaper one, or else of the mover's.
fn omissions<'a>(position: &'a Position, messages: &'a Messages) -> impl Iterator<Item = (Pair, Messages)> + 'a {
    let order = |square: Square| (position.role_at(square), !position.side(position.turn()).contains(square), square);
    let routes =
        messages.routes().filter(move |&(from, to)| !messages.receivers(to).contains(from) || order(from) < order(to));
    routes.map(|(from, to)| {
        let mut rest = messages.clone();
        rest.leave_out(from, to);
        ((from, to), rest)
    })
}

pub(super) fn on_the_evaluation(game: &Game, player: &Player, inquiry: &Inquiry) -> Option<Evaluation> {
    let (position, eval) = (game.position(), player.setup().eval);
    let mut messages = Messages::of(position, &AttackMap::of(position));
    inquiry.withheld.iter().for_each(|&(from, to)| messages.leave_out(from, to));
    let score = eval.evaluate_with(position, &messages)?;
    let change = |(route, rest): (Pair, Messages)| {
        Some((route, f64::from(score.raw() - eval.evaluate_with(position, &rest)?.raw()) / 100.0))
    };
    let changes = omissions(position, &messages).filter_map(change);
    Some(Evaluation { score, influences: Influence::ranked(position, &game.lineup(), changes) })
}

/// For each of the answers' proposals.
pub(super) fn on_the_marks(game: &Game, player: &Player, answers: &Answers) -> Vec<Vec<Influence>> {
    if player.rulebook().network().is_none() {
        return Vec::new();
    }
    let (position, field, lineup) = (game.position(), &answers.field, game.lineup());
    let (attacks, moves): (_, Vec<Move>) =
        (AttackMap::of(position), answers.proposals.iter().map(|own| own.mv).collect());
    let all = field.around(position, None, answers.context.at_root(), Movers::All(&attacks, Loss::NONE));
    let marks_by = |messages: Messages| {
        let (mut reports, mut marks) = (field.reports.clone(), MarkList::new());
        reports.messages = messages;
        player.rulebook().mark(
            &Surroundings { reports: Some(&reports), sums: None, ..all },
            &moves,
            &mut Sum::into(&mut marks),
        );
        marks
    };
    let whole = marks_by(field.reports.messages.clone());
    let without: Vec<_> =
        omissions(position, &field.reports.messages).map(|(route, rest)| (route, marks_by(rest))).collect();
    let of_move = |index: usize| without.iter().map(move |(route, marks)| (*route, marks[index]));
    let changes =
        |index: usize| of_move(index).map(|(route, mark)| (route, (whole[index] - mark).natural())).collect::<Vec<_>>();
    (0..moves.len()).map(|index| Influence::ranked(position, &lineup, changes(index).into_iter())).collect()
}
