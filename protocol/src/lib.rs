//! Parsers and printers for the Hub draughts protocol.
