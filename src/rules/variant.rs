//! What a variant consists of. The variants themselves are in [`super::catalogue`].

use std::fmt;
use std::ops::Range;

use damka_protocol::Color;

use super::board::{Board, Lines};
use super::draw::DrawRules;

/// The rules and the notation of one kind of draughts. It prints as its name.
///
/// ```
/// use damka::Variant;
///
/// let russian = Variant::named("Russian")?;
/// assert_eq!((russian.name(), russian.board_size()), ("russian", 8));
/// assert!(Variant::all().contains(russian));
/// # Ok::<(), damka::UnknownVariant>(())
/// ```
// Code in this crate asks it about a rule, never about its name.
#[derive(Debug)]
pub struct Variant {
    pub(crate) name: &'static str,
    /// What Hub clients call it, where that differs.
    pub(crate) hub_alias: Option<&'static str>,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) compiled: Compiled,

    pub(crate) board: Board,
    /// The rows that each side's men start on, counted from its own edge.
    pub(crate) start_ranks: Range<u8>,
    pub(crate) first: Color,
    pub(crate) goal: Goal,

    pub(crate) capture_lines: Lines,
    pub(crate) men_capture_backwards: bool,
    pub(crate) men_capture_kings: bool,
    pub(crate) kings_fly: bool,
    pub(crate) landing: Landing,
    pub(crate) precedence: Precedence,
    /// A man that reaches the last row in a capture goes on as a king. Otherwise it is crowned only if it ends there.
    pub(crate) crowns_in_passing: bool,
    pub(crate) removal: Removal,
    /// The most quiet moves in a row with one king, for a side that still has a man.
    pub(crate) king_run_limit: Option<u8>,
    pub(crate) draws: DrawRules,

    pub(crate) notation: Notation,
}

impl Variant {
    /// Its name in lower case, such as `international`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The number of squares along one edge of the board.
    pub fn board_size(&self) -> u8 {
        self.board.size
    }

    pub(crate) fn hub_name(&self) -> &'static str {
        self.hub_alias.unwrap_or(self.name)
    }

    /// Whether a lone king usually escapes two.
    #[inline(always)]
    pub(crate) fn kings_are_elusive(&self) -> bool {
        self.kings_fly && self.landing == Landing::Anywhere && self.capture_lines == Lines::Diagonal
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Variant {}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name)
    }
}

/// Which copy of the generic code plays a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiled {
    International,
    English,
    Russian,
    Frisian,
    Turkish,
    Canadian,
    /// One that reads the rules at run time.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A side without a move loses.
    LastMove,
    /// The first king wins; before that, a side without a move loses.
    FirstKing,
    /// A side without a move wins.
    GiveAway,
}

/// Where a flying king may stop after a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Anywhere,
    /// Directly behind every piece that it takes.
    Behind,
    /// Directly behind the last piece taken, if that is a king.
    BehindLastKing,
}

/// Which captures must be preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    Free,
    WithKing,
    MostPieces,
    MostPiecesThenKings,
    /// Most pieces, then with a king, then most kings, then the kings met earliest.
    MostPiecesThenEarliestKings,
    /// Highest value, a king being just under two men; then with a king.
    Value,
}

impl Precedence {
    /// Whether it matters how many pieces are captured.
    #[inline(always)]
    pub fn counts_pieces(self) -> bool {
        !matches!(self, Self::Free | Self::WithKing)
    }

    /// Whether it matters that a captured piece is a king.
    #[inline(always)]
    pub fn counts_kings(self) -> bool {
        matches!(
            self,
            Self::MostPiecesThenKings | Self::MostPiecesThenEarliestKings | Self::Value
        )
    }
}

/// When captured pieces leave the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    /// After the move, so that they block the capturing piece.
    AtEnd,
    /// After each jump. `may_reverse` lets a king turn straight back over the emptied square.
    AtOnce { may_reverse: bool },
}

/// How squares, moves and results are written.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// The PDN `GameType` number, if one is assigned.
    pub game_type: Option<u8>,
    pub algebraic: bool,
    /// White's near left corner is a light square. The bits hold the mirror image, which plays the same.
    pub mirrored: bool,
    /// Square 1 is on White's side.
    pub numbered_from_white: bool,
    pub capture_separator: damka_protocol::Separator,
    /// A win is `2-0` rather than `1-0`.
    pub two_point_wins: bool,
    pub hub_dialect: HubDialect,
}

/// How pydraughts writes a variant in `pos pos=` and in the moves that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HubDialect {
    Official,
    /// The string has the colours swapped and the board turned round; moves keep the official numbers.
    TurnedString,
    /// The string is official; moves number the ranks from White's side.
    ReversedRanks,
}
