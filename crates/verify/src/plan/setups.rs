//! What a kernel is dispatched with: its groups, and seeded uniforms, buffers and textures.

use fastrand::Rng;
use model::Scalar;
use registry::MemoryKind;
use runners::memory::{Memory, MemoryForm};
use runners::texture::Shape;

use super::kernel::{Kernel, KernelStorage};
use super::seed::seeded;
use super::shape::ValueWord;
use super::slots::Slot;
use crate::job::Job;

pub const SETUPS: usize = STYLES.len();
/// Unless the manifest asks for more, a dispatch has at most this many threads, or one group.
const MOST_THREADS: u32 = 1024;
/// A buffer of ample size gets no further elements beyond this many words.
const ROOMY_WORDS: u32 = 1 << 15;

pub struct Setup {
    pub groups: [u32; 3],
    /// The words of each slot of the kernel's values.
    pub uniforms: Vec<Vec<u32>>,
    /// The contents of each of the kernel's storages.
    pub memories: Vec<Memory>,
}

#[derive(Clone, Copy)]
enum Groups {
    One,
    /// There are several groups along x, and along any other axis on which a group has more than one thread.
    Several,
    /// There are two groups along every axis.
    Cube,
}

/// A storage's size, compared with the number of threads.
#[derive(Clone, Copy)]
enum Room {
    Ample,
    Exact,
    /// Some threads have no element.
    Short,
    /// Each storage gets one of the other three sizes.
    Mixed,
}

#[derive(Clone, Copy)]
enum Integers {
    /// The integers are 1, since with a count of one no threads race.
    Ones,
    /// The integers are from 1 to 3, so that a count leaves only a few threads at work.
    Few,
    /// The integers are the number of threads along x, as a count or a width would be.
    Extent,
    /// The integers are anything up to the number of threads along x.
    Within,
    PowersOfTwo,
    /// Each element holds its own index, so that nothing which is stored at it collides.
    Ascending,
    Descending,
    /// Nearly every bit is random. As a float or as two halves, the word is less than 2.
    Bits,
}

#[derive(Clone, Copy)]
enum Floats {
    Unit,
    Signed,
    /// The floats go up to the number of threads along x, as a place in a texture would.
    Places,
}

/// One row for each setup: the groups, the sizes, the uniforms' integers, and the integers and floats in memory.
const STYLES: [(Groups, Room, Integers, Integers, Floats); 12] = {
    use {Floats::*, Groups::*, Integers::*, Room::*};
    [
        (One, Ample, Extent, Ascending, Unit),
        (Several, Short, Extent, Within, Signed),
        (One, Ample, Few, Few, Unit),
        (Several, Ample, Extent, Descending, Places),
        (One, Mixed, PowersOfTwo, Within, Signed),
        (Cube, Exact, Within, Bits, Unit),
        (One, Short, Extent, Descending, Places),
        (Several, Mixed, Few, Within, Places),
        (One, Exact, Within, Few, Signed),
        (Several, Ample, PowersOfTwo, Bits, Signed),
        (One, Mixed, Ones, Ascending, Places),
        (Several, Mixed, Within, Few, Unit),
    ]
};

impl Kernel<'_> {
    pub fn setup(&self, job: &Job, number: usize) -> Setup {
        let size = self.listed.needs.workgroup_size;
        let mut groups = match STYLES[number].0 {
            Groups::One => [1; 3],
            Groups::Several => [3, size[1].min(2), size[2].min(2)],
            Groups::Cube => [2; 3],
        };
        for axis in [0, 2, 0, 1] {
            if groups.iter().product::<u32>() * self.threads() > MOST_THREADS {
                groups[axis] = (groups[axis] - 1).max(1);
            }
        }
        let groups =
            job.settings.extent(&self.function.hlsl_name, |it| it.groups).unwrap_or(groups);
        let extent = [0, 1, 2].map(|axis| groups[axis] * size[axis]);
        let seeder = Seeder { job, kernel: &self.function.hlsl_name, number, extent };
        Setup {
            groups,
            uniforms: self.values.slots.iter().map(|slot| seeder.uniform(slot)).collect(),
            memories: self.storages.iter().map(|storage| seeder.memory(storage)).collect(),
        }
    }
}

/// Chooses the numbers of one setup.
struct Seeder<'s> {
    job: &'s Job<'s>,
    kernel: &'s str,
    number: usize,
    /// The number of threads along each axis.
    extent: [u32; 3],
}

impl Seeder<'_> {
    fn rng(&self, name: &str) -> Rng {
        seeded(self.job.settings.seed, &format!("{name} in dispatch {}", self.number))
    }

    fn uniform(&self, slot: &Slot) -> Vec<u32> {
        let (mut rng, mut words) = (self.rng(&slot.name), Vec::new());
        let floats = if self.number % 4 == 1 { Floats::Signed } else { Floats::Unit };
        for ValueWord { path, narrowing, scalar, .. } in slot.numbers() {
            let range = self.job.settings.range(self.kernel, &path).or(narrowing.range(scalar));
            words.push(match range {
                Some(range) => range.word(scalar, &mut rng),
                None => self.word(scalar, (STYLES[self.number].2, floats), [0, 1], &mut rng),
            });
        }
        words
    }

    fn memory(&self, storage: &KernelStorage) -> Memory {
        let (name, (.., integers, floats)) = (storage.name(), STYLES[self.number]);
        let mut rng = self.rng(&name);
        let size = self.size(storage, &mut rng);
        let count: u32 = size.iter().product();
        let range = |path: &str| self.job.settings.range(self.kernel, &format!("{name}{path}"));
        let ranges = Vec::from_iter(storage.fields.iter().map(|field| range(&field.path)));
        let mut words = Vec::new();
        for index in 0..count {
            for (field, range) in storage.fields.iter().zip(&ranges) {
                words.push(match (range, storage.memory.kind) {
                    (Some(range), _) => range.word(field.scalar, &mut rng),
                    // Appending needs room after the count, and consuming needs elements before it.
                    (None, MemoryKind::Counter) => [self.threads(), 0, 1][self.number % 3],
                    // Nothing says what a byte-address buffer holds.
                    (None, MemoryKind::Bytes) if self.number % 4 == 3 => {
                        self.word(Scalar::Float, (integers, floats), [index, count], &mut rng)
                    }
                    _ => self.word(field.scalar, (integers, floats), [index, count], &mut rng),
                });
            }
        }
        let access = storage.memory.access;
        let is_line = is_line(storage);
        let image =
            |shape| MemoryForm::Image { format: storage.wide_format(), shape, is_line, size };
        Memory { form: storage.shape().map_or(MemoryForm::Buffer, image), access, words }
    }

    fn threads(&self) -> u32 {
        self.extent.iter().product()
    }

    /// Counts a buffer's elements, or a texture's texels along each axis.
    fn size(&self, storage: &KernelStorage, rng: &mut Rng) -> [u32; 3] {
        let name = &storage.uniform.hlsl_name;
        let stated = self.job.settings.extent(self.kernel, |it| it.sizes.get(name).copied());
        let room = match STYLES[self.number].1 {
            Room::Mixed => [Room::Ample, Room::Exact, Room::Short][rng.usize(..3)],
            room => room,
        };
        let fitted = |needed: u32, ample: u32| match room {
            Room::Short => (needed * 3 / 4).max(1),
            Room::Exact => needed,
            Room::Ample | Room::Mixed => needed.max(ample),
        };
        let Some(shape) = storage.shape() else {
            let needed = match storage.memory.kind {
                MemoryKind::Counter => return [1; 3],
                MemoryKind::Bytes => 4 * self.threads(),
                MemoryKind::Elements | MemoryKind::Texture => self.threads(),
            };
            let ample = (4 * needed + 64).min(ROOMY_WORDS / storage.fields.len() as u32);
            return [stated.map_or(fitted(needed, ample), |it| it.iter().product()), 1, 1];
        };
        let mut size = stated.unwrap_or_else(|| {
            let [x, y, z] = self.extent;
            [fitted(x, (2 * x + 3).min(256)), fitted(y, (2 * y + 3).min(64)), fitted(z, 3)]
        });
        if is_line(storage) {
            size = [size[0], 1, size[1]];
        }
        [size[0], size[1], if shape == Shape::Flat { 1 } else { size[2] }]
    }

    /// Picks a number for element `index` of `count`.
    fn word(
        &self,
        scalar: Scalar,
        (integers, floats): (Integers, Floats),
        [index, count]: [u32; 2],
        rng: &mut Rng,
    ) -> u32 {
        let width = self.extent[0];
        match (scalar, integers, floats) {
            (Scalar::Bool, ..) => rng.u32(..2),
            (Scalar::Float, _, Floats::Unit) => rng.f32().to_bits(),
            (Scalar::Float, _, Floats::Signed) => (2.0 * rng.f32() - 1.0).to_bits(),
            (Scalar::Float, _, Floats::Places) => (width as f32 * rng.f32()).to_bits(),
            (_, Integers::Ones, _) => 1,
            (_, Integers::Few, _) => rng.u32(1..=3),
            (_, Integers::Extent, _) => width,
            (_, Integers::Within, _) => rng.u32(..=width),
            (_, Integers::PowersOfTwo, _) => 1 << rng.u32(..=width.ilog2()),
            (_, Integers::Ascending, _) => index,
            (_, Integers::Descending, _) => count - 1 - index,
            (_, Integers::Bits, _) => rng.u32(..) & 0xbfff_bfff | 0x2000_0000,
        }
    }
}

fn is_line(storage: &KernelStorage) -> bool {
    storage.uniform.hlsl_type.starts_with("RWTexture1D")
}
