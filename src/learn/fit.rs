//! Fitting weights to files of games. The same files and settings give the same weights.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::data::Games;
use super::detour::Detours;
use super::model::{BATCH, Model};
use super::sample::{Labeller, Sample};
use super::validation::{Losses, ValidationSet};
use crate::engine::Engine;
use crate::eval::weights::Weights;
use crate::game::Position;
use crate::rules::Variant;

/// One game in this many goes to the validation set. The choice depends on the game's number, so the game also
/// stays unseen when a later fit starts from these weights.
const HELD_OUT: usize = 50;
/// The size of the shuffle buffer, which keeps memory from growing with the data.
const POOL: usize = 1 << 20;

pub struct Settings {
    pub epochs: u32,
    /// Multiplies the learning rates.
    pub rate: f32,
    pub seed: u64,
}

pub enum Progress {
    /// This many more games have been read.
    Games(u64),
    /// Epoch 0 is the weights that the fit starts from.
    Epoch {
        number: u32,
        positions: u64,
        losses: Losses,
        /// The loss on the detours' targets, if there are any.
        detour_loss: Option<f64>,
    },
}

pub struct Dataset<'a> {
    variant: &'static Variant,
    files: Vec<(&'a Games, Labeller)>,
    /// File and number of each game to train on.
    training_games: Vec<(u32, u32)>,
    validation: ValidationSet,
    /// The detours of each file, or empty if there are none.
    detours: Vec<Detours<'a>>,
}

impl<'a> Dataset<'a> {
    pub fn new(variant: &'static Variant, files: &'a [Games], lambda: f32) -> Self {
        let files: Vec<_> = (files.iter())
            .map(|games| (games, Labeller::new(variant, games, lambda)))
            .collect();
        let (mut training_games, mut validation) = (Vec::new(), ValidationSet::default());
        // The last files are the newest, so the validation set is filled from them first.
        for (file, (games, labeller)) in files.iter().enumerate().rev() {
            for number in 0..games.count() {
                if number % HELD_OUT != 0 {
                    training_games.push((file as u32, number as u32));
                } else if !validation.is_full() {
                    labeller.label(&games.episode(number), |position, target| {
                        validation.add(position, target);
                    });
                }
            }
        }
        Self {
            variant,
            files,
            training_games,
            validation,
            detours: Vec::new(),
        }
    }

    /// Adds a detour from each position, scored by the engines. `progress` is given the number of games just done.
    pub fn add_detours(
        &mut self,
        engines: &mut [Engine],
        depth: u32,
        seed: u64,
        mut progress: impl FnMut(u64),
    ) {
        self.detours = (self.files.iter())
            .filter_map(|(games, _)| {
                Detours::search(self.variant, games, seed, depth, engines, &mut progress)
            })
            .collect();
    }

    fn detour_validation(&self) -> Option<ValidationSet> {
        let (detours, (games, _)) = self.detours.last().zip(self.files.last())?;
        let mut validation = ValidationSet::default();
        for number in (0..games.count()).step_by(HELD_OUT) {
            if !validation.is_full() {
                detours.label(number, |position, target| validation.add(position, target));
            }
        }
        Some(validation)
    }

    pub fn games(&self) -> u64 {
        self.training_games.len() as u64
    }

    /// `start` must be for the same board.
    pub fn fit(
        mut self,
        start: Option<&Weights>,
        settings: &Settings,
        mut progress: impl FnMut(Progress),
    ) -> Weights {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let mut model = match start {
            Some(weights) => Model::from_weights(self.variant, weights),
            None => Model::random(self.variant, &mut random),
        };
        let detour_validation = self.detour_validation();
        let planned = (self.games() * u64::from(settings.epochs)) as f32;
        let (mut pool, mut read, mut positions) = (Vec::with_capacity(POOL), 0, 0);
        for number in 0..=settings.epochs {
            self.training_games.shuffle(&mut random);
            let mut training_games = self.training_games.iter().filter(|_| number > 0).peekable();
            while training_games.peek().is_some() {
                let mut games = 0;
                while let Some(&(file, game)) = training_games.next_if(|_| pool.len() < POOL) {
                    let (file, game) = (file as usize, game as usize);
                    let mut teach = |position: &Position, target| {
                        let position = either_way_round(self.variant, position, &mut random);
                        pool.push(Sample::new(&position, target));
                    };
                    let (played, labeller) = &self.files[file];
                    labeller.label(&played.episode(game), &mut teach);
                    if let Some(detours) = self.detours.get(file) {
                        detours.label(game, teach);
                    }
                    games += 1;
                }
                pool.shuffle(&mut random);
                let games_in_batch = games as f32 / pool.len().div_ceil(BATCH) as f32;
                for (index, batch) in pool.chunks(BATCH).enumerate() {
                    let done = (read as f32 + games_in_batch * index as f32) / planned;
                    model.learn(batch, settings.rate * pace(done));
                }
                (read, positions) = (read + games, positions + pool.len() as u64);
                pool.clear();
                progress(Progress::Games(games));
            }
            let weights = model.weights(ValidationSet::SCALE);
            progress(Progress::Epoch {
                number,
                positions: std::mem::take(&mut positions),
                losses: self.validation.losses(&weights),
                detour_loss: detour_validation
                    .as_ref()
                    .map(|validation| validation.losses(&weights).target),
            });
        }
        let mut weights =
            model.weights(self.validation.scale(&model.weights(ValidationSet::SCALE)));
        weights.curve = self.validation.curve(&weights);
        weights
    }
}

/// A mirror image has the same value but other patterns, so it teaches as a new position would.
fn either_way_round(variant: &Variant, position: &Position, random: &mut impl RngExt) -> Position {
    if variant.board.dark_only || !random.random_bool(0.5) {
        return *position;
    }
    position.mirrored(&variant.board).unwrap_or(*position)
}

/// The learning rate schedule: a short warm-up while Adam estimates the gradient's size, then a decay to zero.
fn pace(done: f32) -> f32 {
    (100.0 * done).min(1.0 - done)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn about_half_of_the_turkish_positions_are_mirrored() {
        let variant = Variant::named("turkish").unwrap();
        let position = |fen| *Game::from_fen(variant, fen).unwrap().position();
        let (original, image) = (position("W:Wa2,Kc3:Bb7"), position("W:Wh2,Kf3:Bg7"));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let taught: Vec<_> = (0..100)
            .map(|_| either_way_round(variant, &original, &mut random))
            .collect();
        let count = |wanted| taught.iter().filter(|&&it| it == wanted).count();
        assert!((35..=65).contains(&count(image)));
        assert_eq!(count(image) + count(original), 100);
    }
}
