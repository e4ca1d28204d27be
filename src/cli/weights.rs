//! The option `--weights`, for the commands that search.

use crate::engine::Evaluation;
use crate::rules::Variant;

#[derive(clap::Args)]
pub struct WeightsOption {
    /// What evaluates: built-in, a file from `train fit`, or none for the hand-written terms
    #[arg(long, value_name = "WEIGHTS", default_value = "built-in")]
    weights: Evaluation,
}

impl WeightsOption {
    /// Unpacked, so that no search pays for that.
    pub fn require(&self, variant: &Variant) -> anyhow::Result<Evaluation> {
        self.weights.check(variant).map_err(anyhow::Error::msg)?;
        self.weights.network(variant);
        Ok(self.weights.clone())
    }
}
