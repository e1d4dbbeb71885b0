//! What a value of any type can be.

use std::sync::Arc;

use ir::{Module, Type};
use model::Scalar;

use super::range::{Range, Sources};

/// A list that seldom needs the heap.
pub type Few<T> = smallvec::SmallVec<[T; 4]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A scalar, or the components of a vector.
    Numbers(Arc<[Range]>),
    /// What any element of an array, or any vector of a matrix, can be.
    Elements(Arc<Value>),
    Members(Arc<[Value]>),
    /// A texture or a sampler.
    Opaque,
    /// The value may be anything, of any type.
    Unknown,
}

impl From<Range> for Value {
    fn from(range: Range) -> Value {
        Value::Numbers(Arc::new([range]))
    }
}

impl FromIterator<Range> for Value {
    fn from_iter<I: IntoIterator<Item = Range>>(components: I) -> Value {
        Value::Numbers(Few::from_iter(components)[..].into())
    }
}

impl Value {
    /// A value of that type, whose numbers are as `each` says for their kind.
    pub fn filled(module: &Module, ty: &Type, each: &dyn Fn(Scalar) -> Range) -> Value {
        let filled = |ty: &Type| Value::filled(module, ty, each);
        match *ty {
            Type::Scalar(scalar) => each(scalar).into(),
            Type::Vector(scalar, width) => {
                std::iter::repeat_n(each(scalar), width.into()).collect()
            }
            Type::Struct(id) if let Some(found) = module.structs.get(id) => {
                Value::Members(found.members.iter().map(|member| filled(&member.ty)).collect())
            }
            Type::Opaque(_) => Value::Opaque,
            Type::Void => Value::Members(Arc::new([])),
            _ => ty.element().map_or(Value::Unknown, |it| Value::Elements(Arc::new(filled(&it)))),
        }
    }

    /// Applies a scalar operation to each component. A scalar operand serves every component.
    pub fn each(operands: &[Value], operation: &dyn Fn(&[Range]) -> Range) -> Value {
        if operands.iter().any(|operand| matches!(operand, Value::Elements(_))) {
            let vector = |operand: &Value| match operand {
                Value::Elements(vector) => (**vector).clone(),
                scalar => scalar.clone(),
            };
            let vectors: Vec<Value> = operands.iter().map(vector).collect();
            return Value::Elements(Arc::new(Value::each(&vectors, operation)));
        }
        let Some(lists) = operands.iter().map(Value::numbers).collect::<Option<Few<_>>>() else {
            return Value::Unknown;
        };
        let width = lists.iter().map(|list| list.len()).max().unwrap_or(0);
        let component = |index: usize| {
            operation(&lists.iter().map(|list| list[index % list.len()]).collect::<Few<_>>())
        };
        // Most vectors have one range throughout.
        if lists.iter().all(|list| list.windows(2).all(|pair| pair[0].bits() == pair[1].bits())) {
            return std::iter::repeat_n(component(0), width).collect();
        }
        Value::Numbers((0..width).map(component).collect())
    }

    /// Adds words that tell this value from every other of its type.
    pub fn add_bits(&self, bits: &mut Vec<u64>) {
        match self {
            Value::Numbers(ranges) => ranges.iter().for_each(|range| bits.extend(range.bits())),
            Value::Elements(element) => element.add_bits(bits),
            Value::Members(members) => members.iter().for_each(|member| member.add_bits(bits)),
            Value::Opaque => {}
            Value::Unknown => bits.push(u64::MAX),
        }
        // This ends the value, so that no part is taken for the start of the next.
        bits.push(u64::MAX - 1);
    }

    pub fn numbers(&self) -> Option<&[Range]> {
        if let Value::Numbers(ranges) = self { Some(ranges) } else { None }
    }

    /// Combines the numbers that have the same place in two values of one type.
    pub fn zip(&self, other: &Value, combine: &dyn Fn(Range, Range) -> Range) -> Value {
        match (self, other) {
            (Value::Numbers(a), Value::Numbers(b)) if a.len() == b.len() => {
                Value::Numbers(a.iter().zip(b.iter()).map(|(a, b)| combine(*a, *b)).collect())
            }
            (Value::Elements(a), Value::Elements(b)) => {
                Value::Elements(Arc::new(a.zip(b, combine)))
            }
            (Value::Members(a), Value::Members(b)) if a.len() == b.len() => {
                Value::Members(a.iter().zip(b.iter()).map(|(a, b)| a.zip(b, combine)).collect())
            }
            (Value::Opaque, Value::Opaque) => Value::Opaque,
            _ => Value::Unknown,
        }
    }

    pub fn map(&self, change: &dyn Fn(Range) -> Range) -> Value {
        self.zip(self, &|range, _| change(range))
    }

    pub fn join(&self, other: &Value) -> Value {
        self.zip(other, &Range::join)
    }

    /// One range that holds all of the value's numbers.
    pub fn hull(&self) -> Range {
        let hull = match self {
            Value::Numbers(ranges) => ranges.iter().copied().reduce(Range::union),
            Value::Elements(element) => Some(element.hull()),
            Value::Members(members) => members.iter().map(Value::hull).reduce(Range::union),
            Value::Opaque => None,
            Value::Unknown => Some(Range { nans: Sources::MAX, ..Range::any(Scalar::Float) }),
        };
        hull.unwrap_or(Range::empty(Scalar::Float))
    }

    pub fn member(&self, index: usize) -> Value {
        let Value::Members(members) = self else { return Value::Unknown };
        members.get(index).cloned().unwrap_or(Value::Unknown)
    }

    pub fn swizzled(&self, components: &[u8]) -> Value {
        let component = |&index: &u8| self.numbers()?.get(usize::from(index)).copied();
        components.iter().map(component).collect::<Option<_>>().unwrap_or(Value::Unknown)
    }

    /// What an element at an unknown index can be.
    pub fn element(&self) -> Value {
        match self {
            Value::Elements(element) => (**element).clone(),
            Value::Numbers(_) => self.hull().into(),
            _ => Value::Unknown,
        }
    }

    pub fn with_member(&self, index: usize, value: Value) -> Value {
        let Value::Members(members) = self else { return Value::Unknown };
        let mut members = members.to_vec();
        members[index] = value;
        Value::Members(members.into())
    }

    pub fn with_components(&self, components: &[u8], value: &Value) -> Value {
        let (Some(old), Some(new)) = (self.numbers(), value.numbers()) else {
            return Value::Unknown;
        };
        let mut ranges = old.to_vec();
        components.iter().zip(new).for_each(|(&index, new)| ranges[usize::from(index)] = *new);
        Value::Numbers(ranges.into())
    }

    /// Returns the value after a store at an unknown index. The other elements stay as they were.
    pub fn with_element(&self, value: &Value) -> Value {
        match self {
            Value::Elements(element) => Value::Elements(Arc::new(element.join(value))),
            _ => Value::each(&[self.clone(), value.clone()], &|pair| pair[0].join(pair[1])),
        }
    }
}
