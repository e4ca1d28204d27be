//! Judging the moves of played games.
