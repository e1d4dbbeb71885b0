//! Where a uniform's words go in the variable that stands for its buffer.
//!
//! The registry says at which byte each number lies, as it would tell a host. What the shader's
//! struct has at that byte is worked out here, by WGSL's rules. So a wrong offset shows.

use model::{Scalar, Type};
use registry::{Library, Numbers, Placement, Struct};

use super::shape::{ValueShape, placed};

/// An array longer than this is filled by a loop. No vector or matrix is.
const UNROLLED: u32 = 4;
const REGISTER: u32 = 16;

/// One assignment of a scalar.
#[derive(Clone, Debug, Default)]
pub struct Store {
    /// The loops around the assignment, outermost first. Each has the counter `$iN`, where N is its depth.
    pub loops: Vec<StoreLoop>,
    /// The scalar's index among the value's words, when all counters are zero.
    pub word: usize,
    pub bits: Option<[u32; 2]>,
    byte: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct StoreLoop {
    pub count: u32,
    pub words: usize,
    bytes: u32,
}

/// Each store, with the members and indices that follow the variable's name, and the scalar type that they reach.
pub type Stores = Vec<(Store, String, Scalar)>;

/// Lists a uniform's stores. Returns None if the struct has no scalar at some byte that the registry names.
pub fn stores(library: &Library, shape: &ValueShape, placement: &Placement) -> Option<Stores> {
    let mut found = Vec::new();
    for ((word, steps), numbers) in runs(shape, 0, &[]).into_iter().zip(&placement.numbers) {
        let Numbers { offset: byte, axes, bits, .. } = numbers;
        let mut stores = vec![Store { word, byte: *byte, bits: *bits, loops: Vec::new() }];
        for (&[count, bytes], words) in axes.iter().zip(steps) {
            if count > UNROLLED {
                let around = StoreLoop { count, words, bytes };
                stores.iter_mut().for_each(|store| store.loops.push(around));
                continue;
            }
            let stepped = |store: Store| {
                (0..count).map(move |index| Store {
                    word: store.word + index as usize * words,
                    byte: store.byte + index * bytes,
                    ..store.clone()
                })
            };
            stores = stores.into_iter().flat_map(stepped).collect();
        }
        for store in stores {
            let (place, scalar) = find(library, placement.buffer_type.as_ref()?, &store)?;
            found.push((store, place, scalar));
        }
    }
    Some(found)
}

/// For each of the registry's [`Numbers`], returns its first word and how many words each axis steps.
fn runs(shape: &ValueShape, first: usize, outer: &[usize]) -> Vec<(usize, Vec<usize>)> {
    let run = |own: &[usize]| vec![(first, [outer, own].concat())];
    match shape {
        ValueShape::Leaf(..) => run(&[1]),
        ValueShape::Matrix { columns, by_columns: true, .. } => run(&[1, usize::from(*columns)]),
        ValueShape::Matrix { columns, by_columns: false, .. } => run(&[usize::from(*columns), 1]),
        ValueShape::Array(element, _) => {
            runs(element, first, &[outer, &[element.words()]].concat())
        }
        ValueShape::Struct(fields) => {
            placed(fields).flat_map(|(field, at)| runs(&field.shape, first + at, outer)).collect()
        }
    }
}

/// Returns the members and indices that lead to the scalar at a store's byte, and that scalar's type.
fn find(library: &Library, buffer: &Type, store: &Store) -> Option<(String, Scalar)> {
    let (mut ty, mut byte, mut place, mut depth) = (buffer.clone(), store.byte, String::new(), 0);
    loop {
        match &ty {
            Type::Scalar(scalar) => return (byte == 0).then_some((place, *scalar)),
            Type::Struct(name) => {
                let declared = library.struct_named(name)?;
                let members = declared.members.iter().zip(offsets(library, declared)?.0);
                let (member, offset) = members.take_while(|(_, offset)| *offset <= byte).last()?;
                place += &format!(".{}", member.target_name);
                (ty, byte) = (member.ty.clone(), byte - offset);
            }
            _ => {
                let element = ty.element()?;
                let (size, alignment) = measure(library, &element)?;
                let stride = size.next_multiple_of(alignment);
                let is_looped = stride >= REGISTER
                    && measure(library, &ty)?.0 > stride
                    && store.loops.get(depth).is_some_and(|it| it.bytes == stride);
                place += &match is_looped {
                    true => format!("[$i{depth}]"),
                    false => format!("[{}]", byte / stride),
                };
                (ty, byte, depth) = (element, byte % stride, depth + usize::from(is_looped));
            }
        }
    }
}

/// Returns the offset of each member, and the struct's size and alignment.
fn offsets(library: &Library, declared: &Struct) -> Option<(Vec<u32>, (u32, u32))> {
    let (mut offsets, mut end, mut widest) = (Vec::new(), 0u32, 4);
    for member in &declared.members {
        let (size, alignment) = measure(library, &member.ty)?;
        offsets.push(end.next_multiple_of(alignment));
        end = end.next_multiple_of(alignment) + member.size.unwrap_or(size);
        widest = widest.max(alignment);
    }
    Some((offsets, (end.next_multiple_of(widest), widest)))
}

/// Returns a type's size and alignment.
fn measure(library: &Library, ty: &Type) -> Option<(u32, u32)> {
    let count = match ty {
        Type::Struct(name) => return Some(offsets(library, library.struct_named(name)?)?.1),
        Type::Matrix { rows, .. } => u32::from(*rows),
        Type::Array(_, length) => library.length(length)?,
        _ => return ty.width().map(u32::from).map(|it| (4 * it, 4 * it.next_power_of_two())),
    };
    let (size, alignment) = measure(library, &ty.element()?)?;
    Some((count * size.next_multiple_of(alignment), alignment))
}
