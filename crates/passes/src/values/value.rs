//! What a value of any type can be.

use std::sync::Arc;

use ir::{Module, Type};
use model::Scalar;

use super::range::{Range, Sources};

/// A list that seldom needs the heap.
pub type Few<T> = smallvec::SmallVec<[T; 4]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Ranges {
    /// A scalar, or the components of a vector.
    Numbers(Arc<[Range]>),
    /// What any element of an array, or any vector of a matrix, can be.
    Elements(Arc<Ranges>),
    Members(Arc<[Ranges]>),
    /// A texture or a sampler.
    Opaque,
    /// The value may be anything, of any type.
    Unknown,
}

impl From<Range> for Ranges {
    fn from(range: Range) -> Ranges {
        Ranges::Numbers(Arc::new([range]))
    }
}

impl FromIterator<Range> for Ranges {
    fn from_iter<I: IntoIterator<Item = Range>>(components: I) -> Ranges {
        Ranges::Numbers(Few::from_iter(components)[..].into())
    }
}

impl Ranges {
    /// A value of that type, whose numbers are as `each` says for their kind.
    pub fn filled(module: &Module, ty: &Type, each: &dyn Fn(Scalar) -> Range) -> Ranges {
        let filled = |ty: &Type| Ranges::filled(module, ty, each);
        match *ty {
            Type::Scalar(scalar) => each(scalar).into(),
            Type::Vector(scalar, width) => {
                std::iter::repeat_n(each(scalar), width.into()).collect()
            }
            Type::Struct(id) if let Some(found) = module.structs.get(id) => {
                Ranges::Members(found.members.iter().map(|member| filled(&member.ty)).collect())
            }
            Type::Opaque(_) => Ranges::Opaque,
            Type::Void => Ranges::Members(Arc::new([])),
            _ => ty.element().map_or(Ranges::Unknown, |it| Ranges::Elements(Arc::new(filled(&it)))),
        }
    }

    /// Applies a scalar operation to each component. A scalar operand serves every component.
    pub fn each(operands: &[Ranges], operation: &dyn Fn(&[Range]) -> Range) -> Ranges {
        if operands.iter().any(|operand| matches!(operand, Ranges::Elements(_))) {
            let vector = |operand: &Ranges| match operand {
                Ranges::Elements(vector) => (**vector).clone(),
                scalar => scalar.clone(),
            };
            let vectors: Vec<Ranges> = operands.iter().map(vector).collect();
            return Ranges::Elements(Arc::new(Ranges::each(&vectors, operation)));
        }
        let Some(lists) = operands.iter().map(Ranges::numbers).collect::<Option<Few<_>>>() else {
            return Ranges::Unknown;
        };
        let width = lists.iter().map(|list| list.len()).max().unwrap_or(0);
        let component = |index: usize| {
            operation(&lists.iter().map(|list| list[index % list.len()]).collect::<Few<_>>())
        };
        // Most vectors have one range throughout.
        if lists.iter().all(|list| list.windows(2).all(|pair| pair[0].bits() == pair[1].bits())) {
            return std::iter::repeat_n(component(0), width).collect();
        }
        Ranges::Numbers((0..width).map(component).collect())
    }

    /// Adds words that tell this value from every other of its type.
    pub fn add_bits(&self, bits: &mut Vec<u64>) {
        match self {
            Ranges::Numbers(ranges) => ranges.iter().for_each(|range| bits.extend(range.bits())),
            Ranges::Elements(element) => element.add_bits(bits),
            Ranges::Members(members) => members.iter().for_each(|member| member.add_bits(bits)),
            Ranges::Opaque => {}
            Ranges::Unknown => bits.push(u64::MAX),
        }
        // This ends the value, so that no part is taken for the start of the next.
        bits.push(u64::MAX - 1);
    }

    pub fn numbers(&self) -> Option<&[Range]> {
        if let Ranges::Numbers(ranges) = self { Some(ranges) } else { None }
    }

    /// Combines the numbers that have the same place in two values of one type.
    pub fn zip(&self, other: &Ranges, combine: &dyn Fn(Range, Range) -> Range) -> Ranges {
        match (self, other) {
            (Ranges::Numbers(a), Ranges::Numbers(b)) if a.len() == b.len() => {
                Ranges::Numbers(a.iter().zip(b.iter()).map(|(a, b)| combine(*a, *b)).collect())
            }
            (Ranges::Elements(a), Ranges::Elements(b)) => {
                Ranges::Elements(Arc::new(a.zip(b, combine)))
            }
            (Ranges::Members(a), Ranges::Members(b)) if a.len() == b.len() => {
                Ranges::Members(a.iter().zip(b.iter()).map(|(a, b)| a.zip(b, combine)).collect())
            }
            (Ranges::Opaque, Ranges::Opaque) => Ranges::Opaque,
            _ => Ranges::Unknown,
        }
    }

    pub fn map(&self, change: &dyn Fn(Range) -> Range) -> Ranges {
        self.zip(self, &|range, _| change(range))
    }

    pub fn join(&self, other: &Ranges) -> Ranges {
        self.zip(other, &Range::join)
    }

    /// One range that holds all of the value's numbers.
    pub fn hull(&self) -> Range {
        let hull = match self {
            Ranges::Numbers(ranges) => ranges.iter().copied().reduce(Range::union),
            Ranges::Elements(element) => Some(element.hull()),
            Ranges::Members(members) => members.iter().map(Ranges::hull).reduce(Range::union),
            Ranges::Opaque => None,
            Ranges::Unknown => Some(Range { nans: Sources::MAX, ..Range::any(Scalar::Float) }),
        };
        hull.unwrap_or(Range::empty(Scalar::Float))
    }

    pub fn member(&self, index: usize) -> Ranges {
        let Ranges::Members(members) = self else { return Ranges::Unknown };
        members.get(index).cloned().unwrap_or(Ranges::Unknown)
    }

    pub fn swizzled(&self, components: &[u8]) -> Ranges {
        let component = |&index: &u8| self.numbers()?.get(usize::from(index)).copied();
        components.iter().map(component).collect::<Option<_>>().unwrap_or(Ranges::Unknown)
    }

    /// What an element at an unknown index can be.
    pub fn element(&self) -> Ranges {
        match self {
            Ranges::Elements(element) => (**element).clone(),
            Ranges::Numbers(_) => self.hull().into(),
            _ => Ranges::Unknown,
        }
    }

    pub fn with_member(&self, index: usize, value: Ranges) -> Ranges {
        let Ranges::Members(members) = self else { return Ranges::Unknown };
        let mut members = members.to_vec();
        members[index] = value;
        Ranges::Members(members.into())
    }

    pub fn with_components(&self, components: &[u8], value: &Ranges) -> Ranges {
        let (Some(old), Some(new)) = (self.numbers(), value.numbers()) else {
            return Ranges::Unknown;
        };
        let mut ranges = old.to_vec();
        components.iter().zip(new).for_each(|(&index, new)| ranges[usize::from(index)] = *new);
        Ranges::Numbers(ranges.into())
    }

    /// Returns the value after a store at an unknown index. The other elements stay as they were.
    pub fn with_element(&self, value: &Ranges) -> Ranges {
        match self {
            Ranges::Elements(element) => Ranges::Elements(Arc::new(element.join(value))),
            _ => Ranges::each(&[self.clone(), value.clone()], &|pair| pair[0].join(pair[1])),
        }
    }
}
