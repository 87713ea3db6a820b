//! Players as logs and run folders keep them: fully resolved, so that they do not drift when a preset is retuned.

use serde::{Deserialize, Serialize};

use super::{Entrant, Program};
use crate::params::Field;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum StoredEntrant {
    Marchant { name: String, parameters: serde_json::Map<String, serde_json::Value> },
    Uci(Program),
}

impl Entrant {
    pub(crate) fn to_stored(&self) -> StoredEntrant {
        match self {
            Self::Own(player) => StoredEntrant::Marchant {
                name: player.name.clone(),
                parameters: player
                    .params()
                    .parameters()
                    .into_iter()
                    .map(|parameter| (parameter.declared.key, serde_json::json!(parameter.value)))
                    .collect(),
            },
            Self::External(program) => StoredEntrant::Uci(program.clone()),
        }
    }
}
