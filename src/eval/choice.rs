//! Which evaluation plays: the built-in weights, a user's own, or the hand-written terms.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::network::Network;
use super::weights::Weights;
use crate::rules::Variant;
use crate::sys::bounded::read_file;
use crate::sys::data::{Data, of_other_crate};

struct BuiltIn {
    bytes: &'static Data,
    /// Unpacked on first use, so that each variant pays only for its own.
    network: &'static OnceLock<Network>,
}

fn built_in(variant: &Variant) -> Option<BuiltIn> {
    use damka_weights_large::WEIGHTS as LARGE;
    use damka_weights_medium::WEIGHTS as MEDIUM;
    use damka_weights_small::WEIGHTS as SMALL;
    const FILES: usize = SMALL.len() + MEDIUM.len() + LARGE.len();
    static NETWORKS: [OnceLock<Network>; FILES] = [const { OnceLock::new() }; FILES];
    let files = SMALL.iter().chain(&MEDIUM).chain(&LARGE);
    let ((_, contents), network) =
        (files.zip(&NETWORKS)).find(|((name, _), _)| *name == variant.name)?;
    let bytes = of_other_crate(contents);
    Some(BuiltIn { bytes, network })
}

#[derive(Clone, Default)]
pub enum Evaluation {
    #[default]
    BuiltIn,
    HandWritten,
    /// For the variant that the file names. The engine refuses others, through [`Evaluation::check`].
    Own(Arc<OwnWeights>),
}

pub struct OwnWeights {
    path: String,
    variant: &'static Variant,
    bytes: Vec<u8>,
    network: Network,
}

impl Evaluation {
    /// A file that was read twice counts as two, since it may have changed.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::BuiltIn, Self::BuiltIn) | (Self::HandWritten, Self::HandWritten) => true,
            (Self::Own(own), Self::Own(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    fn own(&self, variant: &Variant) -> Option<&OwnWeights> {
        match self {
            Self::Own(own) if own.variant == variant => Some(own),
            _ => None,
        }
    }

    fn fallback(&self, variant: &Variant) -> Option<BuiltIn> {
        built_in(variant).filter(|_| !matches!(self, Self::HandWritten))
    }

    pub fn data(&self, variant: &Variant) -> Option<&'static Data> {
        self.fallback(variant).map(|entry| entry.bytes)
    }

    pub fn network(&self, variant: &Variant) -> Option<&Network> {
        self.own(variant).map(|own| &own.network).or_else(|| {
            let entry = self.fallback(variant)?;
            Some((entry.network).get_or_init(|| Network::new(&unpacked(entry.bytes))))
        })
    }

    fn bytes(&self, variant: &Variant) -> Option<&[u8]> {
        Some(match self.own(variant) {
            Some(own) => &own.bytes,
            None => self.data(variant)?,
        })
    }

    /// The weights from which training goes on. They may be those of a related variant.
    pub fn weights(&self, variant: &Variant) -> Option<Weights> {
        match self {
            Self::Own(own) => Some(unpacked(&own.bytes)),
            _ => self.bytes(variant).map(unpacked),
        }
    }

    /// Makes a relative's file, which must be for the same board, serve this variant.
    pub fn adopted_by(&self, variant: &'static Variant) -> Self {
        let Self::Own(own) = self else {
            return self.clone();
        };
        Self::Own(Arc::new(OwnWeights {
            path: own.path.clone(),
            variant,
            bytes: own.bytes.clone(),
            network: Network::new(&unpacked(&own.bytes)),
        }))
    }

    /// Identifies the weights by their contents, whatever their path.
    pub fn fingerprint(&self, variant: &Variant) -> String {
        let checksum = self.bytes(variant).map(crc32fast::hash);
        checksum.map_or(Self::HandWritten.to_string(), |sum| format!("{sum:08x}"))
    }

    /// Fails if the user's file would go unused.
    pub fn check(&self, variant: &Variant) -> Result<(), String> {
        match self {
            Self::Own(own) if own.variant != variant => Err(format!(
                "the weights in {} are for {}, not {}",
                own.path, own.variant.name, variant.name
            )),
            _ => Ok(()),
        }
    }
}

fn unpacked(bytes: &[u8]) -> Weights {
    Weights::read(bytes).expect("these bytes have been read before, here or in a test")
}

impl FromStr for Evaluation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "" | "built-in" => return Ok(Self::BuiltIn),
            "none" => return Ok(Self::HandWritten),
            _ => {}
        }
        let refusal = |cause: &dyn fmt::Display| format!("cannot use the weights {text}: {cause}");
        let bytes = read_file(text).map_err(|error| refusal(&error))?;
        let weights = Weights::read(&bytes).map_err(|error| refusal(&error))?;
        Ok(Self::Own(Arc::new(OwnWeights {
            path: text.to_owned(),
            variant: weights.variant,
            bytes,
            network: Network::new(&weights),
        })))
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::BuiltIn => "built-in",
            Self::HandWritten => "none",
            Self::Own(own) => &own.path,
        })
    }
}
