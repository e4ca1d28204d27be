//! The log is silent unless asked for: some clients never read standard error, and others mix it into the protocol.

use std::fs::File;
use std::path::Path;

use anyhow::Context;
use env_logger::{Builder, Env, Target};

pub fn start(file: Option<&Path>) -> anyhow::Result<()> {
    let level = if file.is_some() { "debug" } else { "off" };
    let mut builder = Builder::from_env(Env::default().default_filter_or(level));
    if let Some(path) = file {
        let file = File::options().create(true).append(true).open(path);
        builder.target(Target::Pipe(Box::new(file.with_context(|| {
            format!("cannot open the log file {}", path.display())
        })?)));
    }
    builder.format_timestamp_millis().init();
    Ok(())
}
