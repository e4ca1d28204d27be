mod cpu;
mod game;
mod rules;

fn main() {}
