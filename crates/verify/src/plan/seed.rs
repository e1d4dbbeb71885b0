//! Random numbers that depend on a seed and a name alone.

use fastrand::Rng;

pub fn seeded(seed: u64, name: &str) -> Rng {
    let mix = |seed: u64, byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..);
    Rng::with_seed(name.bytes().fold(mix(seed, 0), mix))
}
