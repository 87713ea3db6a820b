//! What is wrong, or merely idle, in a player that has been put together from its files.

use std::path::Path;

use super::file::{self, Layer, Setting};
use super::params::{defines, own_table};
use super::spec::Parts;
use super::{Params, Player};
use crate::chess::Game;
use crate::error::{Result, nearest, refuse};
use crate::eval::EvaluatorName;
use crate::io::toml_errors;
use crate::marks::RuleName;
use crate::marks::behaviours::{Behaviours, Mistake};
use crate::params::{self, Field};
use crate::search::{Algorithm, KnowledgeParams};

/// An expression may read a signal from another file, so it can be checked only now. A mistake is traced back to the
/// file that has it, unless an override does.
pub(super) fn expressions(layers: &[Layer], params: &Params) -> Result<()> {
    let Err(mistake) = Behaviours::compile(params.rules()) else { return Ok(()) };
    let Mistake { key, before, cause } = &mistake;
    let source = layers.iter().find_map(|layer| Some((layer, layer.settings.iter().find(|own| own.key == *key)?)));
    match source {
        Some((Layer { origin, toml, .. }, setting)) if setting.value == params.find(key)?.value => {
            let (line, column) = toml_errors::place_in_string(toml, setting.span.clone(), before);
            refuse!("{origin}:{line}:{column}: `{key}`: {cause}")
        }
        _ => Err(mistake.into()),
    }
}

/// Refuses a player that goes by anything that was made for the 8×8 board.
pub(super) fn plays_los_alamos(player: &Player) -> Result<()> {
    let (params, all) = (player.params(), player.params().parameters());
    let matters = |key: &str| params::find(&all, key).is_ok_and(|own| own.why_idle(&all).is_none());
    let (behaviours, KnowledgeParams { book, syzygy, .. }) = (player.rulebook().behaviours(), &params.knowledge);
    let has_fitted_marks = [RuleName::LEARNED, RuleName::NETWORK].contains(&params.marks.rule);
    let hindrances = [
        (
            matches!(params.search.algorithm, Algorithm::ShannonB | Algorithm::Turochamp | Algorithm::Torres),
            "rules are",
        ),
        (matters("eval.evaluator") && params.eval.evaluator == EvaluatorName::Network, "network is"),
        (matters("marks.rule") && (has_fitted_marks || behaviours.custom().is_some()), "`marks.rule` is"),
        (matters("marks.rule") && behaviours.names().len() > 0, "behaviours are"),
        (player.program().is_some(), "program's facts are"),
        (book.is_some() || syzygy.is_some(), "book or endgame tables are"),
    ];
    match hindrances.into_iter().find(|&(is_so, _)| is_so) {
        Some((_, what)) => refuse!(
            "{} cannot play Los Alamos chess: its {what} for the 8×8 board; maniac, march, mab-cmgs and plain can",
            player.name()
        ),
        None => Ok(()),
    }
}

/// Loads a player, and lists what has no effect in its file and among its overrides.
pub(crate) fn check_player(spec: &str) -> Result<(Player, Vec<String>)> {
    let (player, Parts { base, folder, overrides, .. }) = (Player::load(spec)?, Parts::of(spec, Path::new(""))?);
    let layers = file::chain(&base, &folder)?;
    let mut remarks = [
        idle_keys(&layers[0], player.params()),
        idle_tables(&layers[0], &player),
        flat_behaviours(&layers, &layers[0]),
    ]
    .concat();
    remarks.sort_by_key(|(line, _)| *line);
    let of_file = remarks.into_iter().map(|(line, remark)| format!("{}:{line}: {remark}", layers[0].origin));
    let idle = |(key, _): &(String, String)| {
        Some(format!("`{key}` has no effect, because {}", player.params().why_idle(key)?))
    };
    let remarks = of_file.chain(overrides.iter().filter_map(idle)).collect();
    Ok((player, remarks))
}

fn idle_keys(own: &Layer, params: &Params) -> Vec<(usize, String)> {
    // What `config show` prints lists every key, and is not wrong to. But another rule's key that was changed is idle.
    let (all, declared, is_listing) = (params.parameters(), Params::default().parameters(), own.is_a_listing());
    let remark = |Setting { key, value, line, .. }: &Setting| {
        let parameter = params::find(&all, key).ok()?;
        let was_changed = parameter.needed_choice(&all).is_some() && params::find(&declared, key).ok()?.value != *value;
        // These two say which weights are loaded, and what `explain` shows, even if no move depends on them.
        let is_a_choice = ["marks.rule", "eval.evaluator"].contains(&key.as_str());
        let cause = parameter.why_idle(&all).filter(|_| !is_a_choice && (!is_listing || was_changed))?;
        Some((*line, format!("`{key}` has no effect, because {cause}")))
    };
    own.settings.iter().filter_map(remark).collect()
}

fn idle_tables(own: &Layer, player: &Player) -> Vec<(usize, String)> {
    let (own, rulebook) = (&own.settings, player.rulebook());
    let line_of = |text: &str| {
        let has_it = |setting: &&Setting| setting.key.contains(text) || setting.value.to_string().contains(text);
        own.iter().find(has_it).map(|setting| setting.line)
    };
    let unread = rulebook.behaviours().unread().into_iter().map(|table| (table, "nothing reads it"));
    let game = Game::new();
    let absent = rulebook.absentees(&game).map(|id| (id.to_string(), "the standard game has no such piece"));
    let remark =
        |(name, cause): (String, &str)| Some((line_of(&name)?, format!("`{name}` has no effect, because {cause}")));
    unread.chain(absent).filter_map(remark).collect()
}

/// A weight alone under a new name is most likely meant for an inherited behaviour. Unnoticed, it would spoil an ablation.
pub(super) fn flat_behaviours(layers: &[Layer], own: &Layer) -> Vec<(usize, String)> {
    let keys = || layers.iter().flat_map(|layer| &layer.settings).map(|setting| &setting.key);
    let remark = |setting: &Setting| {
        let (table, _) =
            own_table(&setting.key).filter(|&(table, field)| field == "weight" && !defines(keys(), table))?;
        let others = keys().filter_map(|key| Some(own_table(key)?.0)).filter(|other| *other != table);
        let hint = nearest(table, others).map(|near| format!("; the nearest is `{near}`")).unwrap_or_default();
        Some((setting.line, format!("`{table}` has no effect, because it has no `who`, `when` or `amount`{hint}")))
    };
    own.settings.iter().filter_map(remark).collect()
}
