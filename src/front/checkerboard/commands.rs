//! The text commands of `enginecommand`.

use damka_protocol::{PdnFen, PositionText};

use super::record::move_list;
use super::settings::Settings;
use crate::front::first_word;
use crate::game::Game;
use crate::platform::cores;
use crate::rules::Variant;

const NAME: &str = concat!("damka ", env!("CARGO_PKG_VERSION"));

/// The reply, or why the command is not handled.
pub fn obey(settings: &mut Settings, command: &str) -> Result<String, String> {
    let (verb, rest) = first_word(command);
    let (name, value) = first_word(rest);
    match (verb.to_lowercase().as_str(), name.to_lowercase().as_str()) {
        ("name", _) => Ok(NAME.to_owned()),
        ("about", _) => Ok(format!(
            "{NAME}, playing {} draughts\nBy the damka authors, under the MIT licence",
            settings.variant.name
        )),
        ("get", "protocolversion") => Ok("2".to_owned()),
        ("get", "cpus") => Ok(cores().to_string()),
        ("get", "movelist") => list_moves(settings.variant, value),
        // Only this reply makes CheckerBoard grey an option out.
        ("get", name) => settings.get(name).ok_or_else(|| "?".to_owned()),
        ("set", "check_wld_dir") => Ok(settings.describe_tables(value)),
        ("set", name) => {
            settings.set(name, value)?;
            Ok(settings.get(name).unwrap_or_default())
        }
        _ => Err(format!("damka has no command '{}'", command.trim())),
    }
}

fn list_moves(variant: &'static Variant, fen: &str) -> Result<String, String> {
    // CheckerBoard takes lists for every position or for none.
    if variant.kings_fly {
        return Err("flying kings have more moves than a list holds; use islegal".to_owned());
    }
    let fen = fen.parse::<PdnFen>().map_err(|error| error.to_string())?;
    // It probes with such a position, in which a man stands on his crowning row.
    if fen.pieces.iter().all(|(_, piece)| piece.color != fen.turn) {
        return Ok("movelist 0".to_owned());
    }
    let game = Game::set_up(variant, &PositionText::Pdn(fen));
    Ok(move_list(&game.map_err(|error| error.to_string())?))
}
