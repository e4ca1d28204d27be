//! The line of JSON that opens files of games, weights and books. It names the format and its version.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub struct Format {
    /// The key that holds the version.
    pub key: &'static str,
    /// What the file is called in the error "it is not ...".
    pub noun: &'static str,
    /// The version that is written. Earlier ones are read too.
    pub version: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum BadFile {
    #[error("it is not {0}")]
    Foreign(&'static str),
    #[error("it is of version {found}, and this damka reads version {known}")]
    Version { found: u64, known: u64 },
    #[error("it is damaged or cut short")]
    Damaged,
}

impl Format {
    /// The first line of a file, with its line end.
    pub fn line(&self, description: &impl Serialize) -> Vec<u8> {
        let mut fields = Map::from_iter([(self.key.to_owned(), self.version.into())]);
        if let Ok(Value::Object(described)) = serde_json::to_value(description) {
            fields.extend(described);
        }
        format!("{}\n", Value::Object(fields)).into_bytes()
    }

    /// What the first line describes, and the bytes after it.
    pub fn split<'a, T: DeserializeOwned>(
        &self,
        bytes: &'a [u8],
    ) -> Result<(T, &'a [u8]), BadFile> {
        let line = bytes.split_inclusive(|&byte| byte == b'\n').next();
        let line = line.unwrap_or_default();
        let fields: Value = serde_json::from_slice(line).unwrap_or_default();
        let found = fields[self.key].as_u64();
        let (found, known) = (found.ok_or(BadFile::Foreign(self.noun))?, self.version);
        if !(1..=known).contains(&found) {
            return Err(BadFile::Version { found, known });
        }
        let description = serde_json::from_value(fields).or(Err(BadFile::Damaged))?;
        Ok((description, &bytes[line.len()..]))
    }
}

/// Whether the checksum fits. Fuzzing skips the check, since random input would never pass it.
pub fn is_intact(bytes: &[u8], checksum: u32) -> bool {
    cfg!(fuzzing) || crc32fast::hash(bytes) == checksum
}

/// Opens and locks a file for appending, and returns its contents too. A new or empty one gets `first_line`.
#[cfg(feature = "cli")]
pub fn reopen(path: &Path, first_line: Vec<u8>) -> io::Result<(File, Vec<u8>)> {
    let mut options = File::options();
    let mut file = options.read(true).write(true).create(true).open(path)?;
    crate::sys::files::lock(&file).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    if file.read_to_end(&mut bytes)? == 0 {
        bytes = first_line;
        file.write_all(&bytes)?;
    }
    Ok((file, bytes))
}
