//! The seats of one job. Each holds a hash table, so a job keeps only a few, however many players the run has.

use super::Seat;
use crate::config::Entrant;
use crate::error::Result;
use crate::io::Cancel;

/// A small round robin never restarts an engine.
const MOST_SEATED: usize = 4;

pub(crate) struct Seats<'a> {
    entrants: &'a [Entrant],
    /// By index of entrant. The last to have played come last.
    seated: Vec<(usize, Seat)>,
    cancel: Cancel,
}

impl<'a> Seats<'a> {
    pub(crate) fn new(entrants: &'a [Entrant], cancel: &Cancel) -> Self {
        Self { entrants, seated: Vec::new(), cancel: cancel.clone() }
    }

    /// Seats two different entrants, if need be in place of those that have waited longest.
    pub(crate) fn of(&mut self, players: [usize; 2]) -> Result<[&mut Seat; 2]> {
        let kept = players.map(|player| self.seated.extract_if(.., |(seated, _)| *seated == player).next());
        self.seated.drain(..self.seated.len().saturating_sub(MOST_SEATED - 2));
        for (player, kept) in players.into_iter().zip(kept) {
            let seat = kept.map_or_else(|| Seat::new(&self.entrants[player], &self.cancel), |(_, seat)| Ok(seat))?;
            self.seated.push((player, seat));
        }
        let [.., (_, first), (_, second)] = &mut self.seated[..] else { unreachable!("two were just seated") };
        Ok([first, second])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gauntlet_of_any_length_fills_only_a_few_seats() {
        let entrant = |number| Entrant::parse(&format!("march,name={number},search.hash=1"), "".as_ref()).unwrap();
        let entrants: Vec<Entrant> = (0..9).map(entrant).collect();
        let mut seats = Seats::new(&entrants, &Cancel::default());
        for player in (1..9).chain(1..3) {
            assert_eq!(seats.of([0, player]).unwrap().map(|seat| seat.name().parse().ok()), [Some(0), Some(player)]);
            assert!(seats.seated.len() <= MOST_SEATED);
        }
    }
}
