//! `damka dxp`

use crate::rules::Variant;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments, _: &'static Variant) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
