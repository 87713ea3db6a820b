use rand::seq::IndexedRandom;

use super::adam::Step;
use super::network::NetworkStudent;
use super::round::Round;
use super::student::{Student, Totals};
use crate::board::Network;
use crate::chess::{Game, Position, Role};
use crate::config::Player;
use crate::cpu::Cpu;
use crate::marks::Past;
use crate::random;
use crate::tune::data::Sample;
use crate::tune::loss;

/// Positions of random games. The score is for the threats that White makes less those that Black does, and the best
/// move is the one that goes furthest up the board.
fn lessons(seed: u64, count: usize) -> Round {
    let (mut chance, mut samples) = (random::generator(seed, 0), Vec::new());
    while samples.len() < count {
        let mut game = Game::new();
        while game.ending().is_none() && game.moves().len() < 60 {
            let (position, moves) = (game.position(), game.position().legal_moves());
            let advance = |mv: &&crate::chess::Move| crate::chess::relative(position.turn(), mv.to()).rank();
            let (score, best) = (Some(threats(position)), moves.iter().max_by_key(advance).copied());
            samples.extend(Sample::bare(position, best, score));
            game.push(*moves.choose(&mut chance).unwrap());
        }
    }
    let mut round = Round::default();
    round.add(&samples, [1.0; 2], &mut chance);
    round.shuffle(&mut chance);
    round
}

fn threats(position: &Position) -> i16 {
    let officers = position.occupied() & !position.role(Role::King);
    let on = |square| {
        let color = position.piece_at(square).unwrap().color;
        color.fold_wb(-60, 60)
            * (position.attackers(square, position.occupied()) & officers & position.side(!color)).count() as i16
    };
    officers.into_iter().map(on).sum()
}

fn trained(has_messages: bool, round: &Round) -> NetworkStudent {
    let mut student = NetworkStudent::new(64, has_messages, None, [0.0, 0.005], 1);
    let batches = round.uses.len().div_ceil(512);
    for (number, batch) in round.uses.chunks(512).enumerate() {
        student
            .learn(
                round,
                batch,
                Step { rate: 0.02 * (1.0 - number as f32 / batches as f32), decay: 0.0, floor: 1e-8 },
                number as u64,
            )
            .unwrap();
    }
    student
}

fn losses(totals: Totals) -> [f64; 2] {
    [totals.of_scores().unwrap().loss, totals.of_moves().unwrap().loss]
}

#[test]
fn the_messages_teach_what_the_pieces_squares_alone_do_not_and_the_player_gets_what_was_learned() {
    let (round, unseen) = (lessons(1, 100_000), lessons(2, 2000));
    let [mut with, mut without] = [true, false].map(|has_messages| trained(has_messages, &round));
    let [found, control] =
        [&mut with, &mut without].map(|student| losses(student.measure(&unseen, &unseen.uses).unwrap()));
    assert!(found[0] < 0.85 * control[0] && found[1] < 1.5, "{found:?} {control:?}");

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, with.finished().to_file(String::new(), String::new()).unwrap()).unwrap();
    let player = Player::load(&format!("default,eval.network={}", file.path().display())).unwrap();
    let mut played = Totals::default();
    for sample in &unseen.samples {
        let position = sample.position.unpack();
        let score = player.setup().eval.evaluate(&position).raw() as f32;
        played.add(false, 1, loss::of_score_and_slope(sample, score, 0.0).0);
        played.add(true, 1, loss::by_rulebooks(&position, sample, Past::UNKNOWN, |measure| measure(player.rulebook())));
    }
    let played = losses(played);
    assert!((0..2).all(|head| (played[head] / found[head] - 1.0).abs() < 0.05), "{played:?} {found:?}");
}

#[test]
fn every_cpu_trains_the_same_network() {
    let round = lessons(1, 2000);
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let files = alone
        .install(|| Cpu::on_each(|| trained(true, &round).finished().to_file(String::new(), String::new()).unwrap()));
    assert!(files.iter().all(|file| *file == files[0]));
}

#[test]
fn a_widened_network_starts_as_the_one_that_it_goes_on_from() {
    let (round, network) = (lessons(1, 500), Network::built_in().unwrap());
    let [same, wider] = [0, 128].map(|more| {
        let width = network.description.width + more;
        losses(
            NetworkStudent::new(width, true, Some(&network.weights), [0.0; 2], 1).measure(&round, &round.uses).unwrap(),
        )
    });
    assert_eq!(same, wider);
}
