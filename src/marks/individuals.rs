//! The `[marks.pieces.NAME]` tables, which give one piece objectives and a radius of its own.

use super::params::{MarksParams, RoleParams};
use crate::chess::{PieceId, role_name};
use crate::error::{Result, excerpt, refuse};
use crate::params::{self, Declaration, Entry, Field, Value, Visitor};

/// Only the keys that are set are parameters. The others follow the piece's role, even through a promotion.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Individual {
    params: RoleParams,
    /// In order.
    set: Vec<String>,
}

impl Field for Individual {
    fn visit(&mut self, table: Declaration, visitor: &mut Visitor<'_>) {
        self.params.visit(table, &mut |declared, slot| {
            if self.set.iter().any(|name| declared.key.rsplit('.').next() == Some(name)) {
                visitor(declared, slot);
            }
        });
    }

    fn make_room(&mut self, key: &str) -> Result<()> {
        params::find(&self.params.parameters(), key).map_err(|unknown| unknown.at("in a table of `marks.pieces`"))?;
        if let Err(place) = self.set.binary_search_by(|name| name.as_str().cmp(key)) {
            self.set.insert(place, key.to_owned());
        }
        Ok(())
    }
}

impl Entry for Individual {
    const KIND: &str = "individuals";
    const MOST: usize = 64;

    fn check_name(name: &str) -> Result<()> {
        if PieceId::parse(name).is_none() {
            refuse!(
                "\"{}\" must name a piece by its colour, role and first square, as `white-knight-g1` does",
                excerpt(name)
            );
        }
        Ok(())
    }
}

impl MarksParams {
    /// Each individual, with the parameters that it marks by: whatever role it has, its own keys lie over that role's.
    pub(super) fn individuals(&self) -> impl Iterator<Item = (PieceId, Self)> {
        self.pieces.iter().filter_map(|(name, individual)| {
            let own: Vec<(String, Value)> =
                individual.parameters().into_iter().map(|own| (own.declared.key, own.value)).collect();
            let mut params = self.clone();
            let Self { pawn, knight, bishop, rook, queen, king, .. } = &mut params;
            [pawn, knight, bishop, rook, queen, king].into_iter().for_each(|role| role.assign(&own));
            Some((PieceId::parse(name)?, params))
        })
    }
}

/// For `marks.pieces.white-knight-g1.attack`, this is `marks.knight.attack`, which it follows until it is set.
pub(crate) fn key_of_role(key: &str) -> Option<String> {
    let (piece, field) = key.strip_prefix("marks.pieces.")?.split_once('.')?;
    Some(format!("marks.{}.{field}", role_name(PieceId::parse(piece)?.born_as.role)))
}
