//! Work may go on in a file only with the settings that it was begun with.

use serde::Serialize;

/// The option that keeps work from going on in a file, with its value there.
#[derive(Debug, thiserror::Error)]
#[error("it was begun with {0}; give the same, or start afresh under another name")]
pub struct OtherSettings(String);

/// Compares the settings in a file's first line with those of the command that is to add to it.
pub fn require_same(found: &impl Serialize, wanted: &impl Serialize) -> Result<(), OtherSettings> {
    let (found, wanted) = (serde_json::json!(found), serde_json::json!(wanted));
    let mut settings = wanted.as_object().into_iter().flatten();
    let Some((key, _)) = settings.find(|&(key, value)| found[key] != *value) else {
        return Ok(());
    };
    let value = (found[key].as_str()).map_or(found[key].to_string(), str::to_owned);
    Err(OtherSettings(match key.as_str() {
        "weights" if value != "none" => {
            "other weights, perhaps the built-in ones of another release".to_owned()
        }
        "start" => format!("--from {value}"),
        "tables" | "bb_size" => format!("--bb-size {value}"),
        _ => format!("--{key} {value}"),
    }))
}
