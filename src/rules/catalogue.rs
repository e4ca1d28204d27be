//! The variants, each described once and as a difference from its nearest relative.

use damka_protocol::{Color, Separator};

use super::board::{Board, Lines};
use super::draw::{DrawRules, Ending, EndingMaterial};
use super::variant::{Compiled, Goal, HubDialect, Landing, Notation, Precedence, Removal, Variant};

/// FMJD rules, Annex 1; draws in art. 6.
pub const INTERNATIONAL: Variant = Variant {
    name: "international",
    hub_alias: Some("normal"),
    aliases: &["standard"],
    compiled: Compiled::International,
    board: Board::DARK_10,
    start_ranks: 0..4,
    first: Color::White,
    goal: Goal::LastMove,
    capture_lines: Lines::Diagonal,
    men_capture_backwards: true,
    men_capture_kings: true,
    kings_fly: true,
    landing: Landing::Anywhere,
    precedence: Precedence::MostPieces,
    crowns_in_passing: false,
    removal: Removal::AtEnd,
    king_run_limit: None,
    draws: DrawRules {
        endings: &[FIVE_MOVES, lone_king(3, 3, 1, 32)],
        ..quiet_limit(50)
    },
    notation: Notation {
        game_type: Some(20),
        algebraic: false,
        mirrored: false,
        numbered_from_white: false,
        capture_separator: Separator::Cross,
        two_point_wins: true,
        hub_dialect: HubDialect::Official,
    },
};

/// WCDF rules; draws in 1.32.
pub const ENGLISH: Variant = Variant {
    name: "english",
    aliases: &["american", "checkers"],
    compiled: Compiled::English,
    first: Color::Black,
    men_capture_backwards: false,
    kings_fly: false,
    precedence: Precedence::Free,
    draws: quiet_limit(80),
    notation: Notation {
        hub_dialect: HubDialect::TurnedString,
        ..numeric(21)
    },
    ..SMALL
};

/// FMJD-64 rules; draws in art. 7.2.
pub const RUSSIAN: Variant = Variant {
    name: "russian",
    compiled: Compiled::Russian,
    precedence: Precedence::Free,
    crowns_in_passing: true,
    notation: Notation {
        game_type: Some(25),
        capture_separator: Separator::Colon,
        ..BRAZILIAN.notation
    },
    ..BRAZILIAN
};

/// FMJD-64 rules; draws in art. 7.2.
const BRAZILIAN: Variant = Variant {
    name: "brazilian",
    draws: DrawRules {
        endings: &[
            FIVE_MOVES,
            lone_king(3, 12, 3, 30),
            Ending {
                material: EndingMaterial::KingsOnBothSides { most_pieces: 5 },
                plies: 60,
            },
            Ending {
                material: EndingMaterial::KingsOnBothSides { most_pieces: 7 },
                plies: 120,
            },
        ],
        long_diagonal_plies: Some(10),
        ..quiet_limit(30)
    },
    notation: Notation {
        hub_dialect: HubDialect::ReversedRanks,
        ..algebraic(26)
    },
    ..SMALL
};

/// FID rules of 2008: captures in art. 5 and 6, draws in 9.3 and 10.4.
const ITALIAN: Variant = Variant {
    name: "italian",
    men_capture_backwards: false,
    men_capture_kings: false,
    kings_fly: false,
    precedence: Precedence::MostPiecesThenEarliestKings,
    draws: DrawRules {
        repetitions: 4,
        ..quiet_limit(80)
    },
    notation: Notation {
        mirrored: true,
        ..numeric(22)
    },
    ..SMALL
};

/// APCA rules. Reading the limit of rule 26 as 30 moves, not plies, is our choice.
const POOL: Variant = Variant {
    name: "pool",
    first: Color::Black,
    precedence: Precedence::Free,
    draws: DrawRules {
        endings: &[lone_king(3, 3, 3, 26)],
        ..quiet_limit(60)
    },
    notation: numeric(23),
    ..SMALL
};

/// PDN 3.0 game type 24.
const SPANISH: Variant = Variant {
    name: "spanish",
    men_capture_backwards: false,
    precedence: Precedence::MostPiecesThenKings,
    draws: quiet_limit(40),
    notation: Notation {
        mirrored: true,
        numbered_from_white: true,
        ..numeric(24)
    },
    ..SMALL
};

/// PDN 3.0 game type 29. The draw rules are ours.
const CZECH: Variant = Variant {
    name: "czech",
    men_capture_backwards: false,
    precedence: Precedence::WithKing,
    draws: quiet_limit(30),
    notation: algebraic(29),
    ..SMALL
};

/// PDN 3.0 game type 31. The draw rules are ours.
const THAI: Variant = Variant {
    name: "thai",
    start_ranks: 0..2,
    first: Color::Black,
    men_capture_backwards: false,
    landing: Landing::Behind,
    precedence: Precedence::Free,
    removal: Removal::AtOnce { may_reverse: true },
    notation: Notation {
        numbered_from_white: true,
        capture_separator: Separator::Dash,
        ..numeric(31)
    },
    ..SMALL
};

/// PDN 3.0 game type 30. The quiet limit is ours.
pub const TURKISH: Variant = Variant {
    name: "turkish",
    compiled: Compiled::Turkish,
    board: Board::FULL_8,
    start_ranks: 1..3,
    capture_lines: Lines::Orthogonal,
    men_capture_backwards: false,
    removal: Removal::AtOnce { may_reverse: false },
    draws: DrawRules {
        endings: &[Ending {
            material: EndingMaterial::OnePieceEach,
            plies: 0,
        }],
        ..quiet_limit(50)
    },
    notation: Notation {
        hub_dialect: HubDialect::ReversedRanks,
        ..algebraic(30)
    },
    ..LARGE
};

/// PDN 3.0 game type 27. Taking over the international draw rules is our choice.
pub const CANADIAN: Variant = Variant {
    name: "canadian",
    compiled: Compiled::Canadian,
    board: Board::DARK_12,
    start_ranks: 0..5,
    draws: INTERNATIONAL.draws,
    notation: Notation {
        game_type: Some(27),
        ..INTERNATIONAL.notation
    },
    ..LARGE
};

/// Official Frisian rules of 2011: value in art. 11, the king limit in 17, draws in 18 and 21.
/// Four plies settle king against king. Repetition and the quiet limit are ours.
pub const FRISIAN: Variant = Variant {
    name: "frisian",
    compiled: Compiled::Frisian,
    capture_lines: Lines::Both,
    precedence: Precedence::Value,
    king_run_limit: Some(3),
    draws: DrawRules {
        endings: &[lone_king(1, 1, 1, 4), lone_king(2, 2, 2, 14)],
        ..quiet_limit(50)
    },
    notation: numeric(40),
    ..LARGE
};

/// Frisian with five men a side, as lidraughts plays it.
const FRYSK: Variant = Variant {
    name: "frysk",
    aliases: &["frysk!"],
    compiled: Compiled::Shared,
    start_ranks: 0..1,
    notation: Notation {
        game_type: None,
        ..FRISIAN.notation
    },
    ..FRISIAN
};

/// International with a restricted landing. The draw rules are ours: two kings beat one here, in up to 15 plies.
const KILLER: Variant = Variant {
    name: "killer",
    landing: Landing::BehindLastKing,
    ..LARGE
};

/// As lidraughts plays it. No king ever moves, so no draw rule comes into play.
const BREAKTHROUGH: Variant = Variant {
    name: "breakthrough",
    hub_alias: Some("bt"),
    goal: Goal::FirstKing,
    ..LARGE
};

/// As lidraughts plays it. The quiet limit is ours.
const LOSING: Variant = Variant {
    name: "losing",
    aliases: &["antidraughts"],
    goal: Goal::GiveAway,
    ..LARGE
};

/// International's captures, and the draw rules that we use where none are known.
const LARGE: Variant = Variant {
    hub_alias: None,
    aliases: &[],
    compiled: Compiled::Shared,
    draws: quiet_limit(50),
    notation: Notation {
        game_type: None,
        ..INTERNATIONAL.notation
    },
    ..INTERNATIONAL
};

const SMALL: Variant = Variant {
    board: Board::DARK_8,
    start_ranks: 0..3,
    ..LARGE
};

const FIVE_MOVES: Ending = lone_king(1, 2, 1, 10);

const fn quiet_limit(quiet_plies: u16) -> DrawRules {
    DrawRules {
        repetitions: 3,
        quiet_plies,
        endings: &[],
        long_diagonal_plies: None,
    }
}

const fn lone_king(fewest_pieces: u32, most_pieces: u32, fewest_kings: u32, plies: u16) -> Ending {
    Ending {
        material: EndingMaterial::AgainstLoneKing {
            fewest_pieces,
            most_pieces,
            fewest_kings,
        },
        plies,
    }
}

const fn numeric(game_type: u8) -> Notation {
    Notation {
        game_type: Some(game_type),
        two_point_wins: false,
        ..INTERNATIONAL.notation
    }
}

const fn algebraic(game_type: u8) -> Notation {
    Notation {
        algebraic: true,
        ..numeric(game_type)
    }
}

/// The default comes first.
pub static VARIANTS: [Variant; 16] = [
    INTERNATIONAL,
    ENGLISH,
    RUSSIAN,
    BRAZILIAN,
    ITALIAN,
    POOL,
    SPANISH,
    CZECH,
    THAI,
    TURKISH,
    CANADIAN,
    FRISIAN,
    FRYSK,
    KILLER,
    BREAKTHROUGH,
    LOSING,
];

/// No variant has that name. The message lists those that exist.
#[derive(Debug, thiserror::Error)]
#[error("unknown variant '{}'; the variants are {}", .0.escape_debug(), VARIANTS.each_ref().map(|variant| variant.name).join(", "))]
pub struct UnknownVariant(String);

impl Variant {
    /// Every variant, international draughts first.
    pub fn all() -> &'static [Self] {
        &VARIANTS
    }

    /// International draughts, on the 10x10 board.
    pub fn international() -> &'static Self {
        &VARIANTS[0]
    }

    /// Its place among [`VARIANTS`].
    pub(crate) fn number(&self) -> usize {
        VARIANTS.iter().take_while(|&other| other != self).count()
    }

    /// By its name or an alias, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self, UnknownVariant> {
        let wanted = name.trim().to_ascii_lowercase();
        VARIANTS
            .iter()
            .find(|variant| {
                variant.name == wanted
                    || variant.hub_name() == wanted
                    || variant.aliases.contains(&&*wanted)
            })
            .ok_or_else(|| UnknownVariant(name.to_owned()))
    }
}
