//! Bytes to text. The standard asks for UTF-8, but older programs saved in their country's code page.

use std::io::{self, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1255;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const BLOCK_BYTES: u64 = 1 << 20;
/// The detector is slow, and has made up its mind long before this.
const MOST_EVIDENCE: usize = 1 << 16;

pub(super) struct Decoder<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    block: Vec<u8>,
    detector: EncodingDetector,
    evidence: usize,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::new(
                DecodeReaderBytesBuilder::new()
                    .utf8_passthru(true)
                    .build(input),
            ),
            block: Vec::new(),
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            evidence: 0,
        }
    }

    /// Passes on the next block, and says whether there was one.
    pub fn read(&mut self, mut receive: impl FnMut(&str)) -> io::Result<bool> {
        self.block.clear();
        self.input
            .by_ref()
            .take(BLOCK_BYTES)
            .read_to_end(&mut self.block)?;
        // A block that ends in ASCII ends between two characters.
        for _ in 0..BLOCK_BYTES {
            if self.block.last().is_none_or(u8::is_ascii)
                || self.input.by_ref().take(1).read_to_end(&mut self.block)? == 0
            {
                break;
            }
        }
        if let Ok(text) = str::from_utf8(&self.block) {
            receive(text);
            return Ok(!text.is_empty());
        }
        // Collections are joined from files in different encodings, so each line stands for itself.
        let lines = self.block.split_inclusive(|&byte| byte == b'\n');
        for line in lines.clone().filter(|line| str::from_utf8(line).is_err()) {
            if self.evidence >= MOST_EVIDENCE {
                break;
            }
            self.detector.feed(line, false);
            self.evidence += line.len();
        }
        let guess = |country| self.detector.guess(country, Utf8Detection::Deny);
        // A lone Russian name can pass for Hebrew.
        let encoding = guess((guess(None) == WINDOWS_1255).then_some(b"ru"));
        let decoded = lines.map(|line| {
            str::from_utf8(line)
                .map_or_else(|_| encoding.decode_without_bom_handling(line).0, Into::into)
        });
        receive(&decoded.collect::<String>());
        Ok(true)
    }
}
