//! `damka tables probe`

use anyhow::ensure;
use serde_json::{Value, json};

use super::output::{ShownInResults, print};
use super::positions::Positions;
use super::tablebases::Folder;
use crate::game::{Game, Numbering};
use crate::rules::Variant;
use crate::tablebase::{Certainty, Material, ProbeResult, Tablebase, Wdl};

pub fn probe(
    positions: &Positions,
    folder: &Folder,
    variant: &'static Variant,
) -> anyhow::Result<()> {
    let tablebases = folder.require_if_named(variant)?;
    let tablebase = tablebases.of(variant);
    let mut unknown = 0;
    positions.each(variant, |game| {
        let probed = tablebase.probe(game.position(), game.counts());
        if probed.is_none() {
            ensure!(
                positions.are_piped(),
                "{}",
                why_unknown(folder, tablebase, game)
            );
            unknown += 1;
        }
        let mut json = as_json(probed);
        json["variant"] = variant.name.into();
        json["fen"] = game.row_fen().to_string().into();
        let mut text = format!("{} to move: {}", game.turn(), as_text(probed));
        let mut moves = Vec::new();
        for (played, probed) in tablebase.probe_moves(game.position(), game.counts()) {
            let (mut entry, pdn) = (as_json(probed), game.pdn_move(played).to_string());
            if !positions.are_piped() {
                text += &format!("\n  {pdn:<8} {}", as_text(probed));
            }
            entry["pdn"] = pdn.into();
            entry["hub"] = game
                .hub_move(played, Numbering::Official)
                .to_string()
                .into();
            moves.push(entry);
        }
        json["moves"] = moves.into();
        if probed.is_none() {
            let cause = why_unknown(folder, tablebase, game);
            text += &format!(" ({cause})");
            json["error"] = cause.into();
        }
        print(positions.json, &json, &text)
    })?;
    ensure!(
        unknown == 0,
        ShownInResults(format!("the tables do not know {unknown} of the positions"))
    );
    Ok(())
}

fn why_unknown(folder: &Folder, tablebase: &Tablebase, game: &Game) -> String {
    let material = Material::of(game.position());
    let (pieces, most) = (material.pieces(), tablebase.pieces);
    if pieces > most {
        format!(
            "the position has {pieces} pieces, and the tables have at most {most}; `damka tables build` makes larger ones"
        )
    } else if tablebase.holds(game.position()) {
        let cause = format!(
            "the value may depend on the limit on king moves, which the table of {material} leaves out"
        );
        if pieces > 5 {
            return cause;
        }
        let order = format!("--material {material} --king-runs {pieces}");
        let command = folder.command_for(tablebase.variant, &order);
        format!("{cause}; {command} makes one that knows it")
    } else {
        format!(
            "a table that {material} needs is missing or cannot be used; {} makes it",
            folder.command_for(tablebase.variant, &format!("--material {material}"))
        )
    }
}

fn as_json(probed: Option<ProbeResult>) -> Value {
    let under_rules = probed.and_then(|probed| probed.under_rules());
    json!({
        "result": probed.map(|probed| probed.outcome.name()),
        "plies": probed.and_then(|probed| probed.end),
        "result_with_counts": under_rules.map(Wdl::name),
    })
}

fn as_text(probed: Option<ProbeResult>) -> String {
    let Some(probed) = probed else {
        return "unknown".to_owned();
    };
    let distance = match probed.end {
        None => String::new(),
        Some(1) => " in 1 ply".to_owned(),
        Some(plies) => format!(" in {plies} plies"),
    };
    let caveat = match probed.certainty {
        Certainty::Sure => "",
        Certainty::Uncounted | Certainty::Doubtful => ", unless a move count draws first",
        Certainty::Spoilt => ", but a move count draws first",
    };
    format!("{}{distance}{caveat}", probed.outcome.name())
}
