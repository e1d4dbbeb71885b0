//! How far the threads of a workgroup agree on a value.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spread {
    /// Tint sees that every thread has the same value.
    #[default]
    Uniform,
    /// Every thread has the same value in a program without races, but Tint does not see that. Examples are
    /// `groupshared` memory, a writable buffer, a `static`, and `id.x / 64` in a group of 64.
    Agreed,
    Varying,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sameness {
    Whole(Spread),
    /// A thread's id along one axis: a multiple of that many threads, plus its place among them.
    Id(u32),
    /// A vector's components or a struct's members.
    Parts(Vec<Sameness>),
}

impl Sameness {
    pub const UNIFORM: Sameness = Sameness::Whole(Spread::Uniform);

    /// A thread's id along an axis of that many threads.
    pub fn id(threads: u32) -> Sameness {
        if threads == 1 { Sameness::Whole(Spread::Agreed) } else { Sameness::Id(threads) }
    }

    pub fn level(&self) -> Spread {
        match self {
            Sameness::Whole(level) => *level,
            Sameness::Id(_) => Spread::Varying,
            Sameness::Parts(parts) => parts.iter().map(Sameness::level).max().unwrap_or_default(),
        }
    }

    /// The value, once it also depends on something of that level.
    pub fn raised(self, level: Spread) -> Sameness {
        if level == Spread::Uniform { self } else { Sameness::Whole(self.level().max(level)) }
    }

    /// A value that may be either `self` or `other`.
    pub fn or(&self, other: &Sameness) -> Sameness {
        if self == other { self.clone() } else { Sameness::Whole(self.level().max(other.level())) }
    }

    /// Returns one component or member. Tint does not tell parts apart, so to Tint no part is more
    /// uniform than the whole.
    pub fn part(&self, index: usize) -> Sameness {
        match self {
            Sameness::Parts(parts) if parts[index].level() == Spread::Uniform => {
                Sameness::Whole(self.level().min(Spread::Agreed))
            }
            Sameness::Parts(parts) => parts[index].clone(),
            whole => whole.clone(),
        }
    }

    /// The quotient by a constant. `divisors` has one number for all components, or one for each.
    pub fn divided(&self, divisors: &[u32]) -> Sameness {
        match self {
            Sameness::Id(threads) if divisors.iter().all(|divisor| divisor % threads == 0) => {
                Sameness::Whole(Spread::Agreed)
            }
            Sameness::Parts(parts) => {
                let each = parts.iter().zip(divisors.iter().cycle());
                Sameness::Parts(each.map(|(part, &divisor)| part.divided(&[divisor])).collect())
            }
            other => Sameness::Whole(other.level()),
        }
    }
}
