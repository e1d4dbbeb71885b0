//! How WGSL holds a value in memory, where its declared type would have other bytes than
//! Direct3D's, or lacks an `atomic`.

use std::collections::HashSet;

use ir::{GlobalId, Member, Origin, Piece, Program, Storage, Struct, StructId, Type};
use model::{Memory, Scalar};
use passes::layout::structured::{self, Order, length};

/// The largest alignment that any of WGSL's types has.
const LARGEST_ALIGNMENT: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum HeldForm {
    /// The value is held as it is declared.
    Plain,
    /// A scalar that is held as `kind`: a `bool` as a `u32`, or any scalar as an atomic.
    Word {
        kind: Scalar,
        is_atomic: bool,
    },
    /// An array, or a vector or a matrix as an array.
    Array(Box<HeldForm>),
    /// A matrix as an array of arrays of scalars, with its two indices swapped.
    Turned(Box<HeldForm>),
    Struct(Vec<HeldForm>),
}

impl HeldForm {
    /// The form of a whole buffer or `groupshared` variable, whose type is still the declared one.
    pub fn of(program: &Program, id: GlobalId) -> HeldForm {
        let global = &program.module[id];
        let atomics = program.host.atomics.get(&id).into_iter().flatten();
        let mut atomics = Vec::from_iter(atomics.map(Vec::as_slice));
        let binding = program.item_of(id).and_then(|item| program.source.bindings.get(&item));
        // Only atomics see what other workgroups have written.
        if binding.is_some_and(|binding| binding.is_coherent) {
            atomics.push(&[]);
        }
        match (global.storage, &global.ty) {
            (Storage::Resource(Memory::Texture(_)), _) => HeldForm::Plain,
            (Storage::Resource(_), Type::Array(element, _)) => {
                let alignment = common(LARGEST_ALIGNMENT, structured::size(program, element));
                let order = Order::of(program, id);
                HeldForm::array(form(program, element, &atomics, Some((order, alignment))))
            }
            (_, ty) => form(program, ty, &atomics, None),
        }
    }

    fn array(element: HeldForm) -> HeldForm {
        if element == HeldForm::Plain { element } else { HeldForm::Array(Box::new(element)) }
    }

    /// Whether the scalars under any arrays are atomics. A struct has a declaration of its own.
    pub fn is_atomic(&self) -> bool {
        match self {
            HeldForm::Word { is_atomic, .. } => *is_atomic,
            HeldForm::Array(inner) | HeldForm::Turned(inner) => inner.is_atomic(),
            HeldForm::Plain | HeldForm::Struct(_) => false,
        }
    }

    /// Whether [`stored`](HeldForm::stored) is the declared type, so that a path into it stays valid.
    pub fn keeps_type(&self, ty: &Type) -> bool {
        match (self, ty) {
            (HeldForm::Plain, _) => true,
            (HeldForm::Word { kind, .. }, Type::Scalar(own)) => kind == own,
            (HeldForm::Array(inner), Type::Array(element, _)) => inner.keeps_type(element),
            _ => false,
        }
    }

    /// The type in memory of a value that is declared as `ty`. The structs that it needs are added to the
    /// module, and their atomic members to `atomics`.
    pub fn stored(
        &self,
        program: &mut Program,
        ty: &Type,
        atomics: &mut HashSet<(StructId, usize)>,
    ) -> Type {
        let array = |element, length| Type::Array(Box::new(element), length);
        match (self, ty, ty.element()) {
            (HeldForm::Word { kind, .. }, ..) => Type::Scalar(*kind),
            (HeldForm::Array(inner), _, Some(element)) => {
                array(inner.stored(program, &element, atomics), length(ty))
            }
            (HeldForm::Turned(inner), _, Some(line)) if let Some(scalar) = line.element() => {
                array(array(inner.stored(program, &scalar, atomics), length(ty)), length(&line))
            }
            (HeldForm::Struct(forms), &Type::Struct(id), _) => {
                Type::Struct(stored_struct(program, id, forms, atomics))
            }
            _ => ty.clone(),
        }
    }
}

fn stored_struct(
    program: &mut Program,
    id: StructId,
    forms: &[HeldForm],
    atomics: &mut HashSet<(StructId, usize)>,
) -> StructId {
    let mut members = program.module[id].members.clone();
    for (Member { ty, .. }, form) in members.iter_mut().zip(forms) {
        *ty = form.stored(program, ty, atomics);
    }
    let mut identity = program.rank(id).to_owned();
    for (member, form) in members.iter().zip(forms) {
        let ty = program.ranked(&member.ty);
        identity += &format!(" {ty}{}", if form.is_atomic() { " atomic" } else { "" });
    }
    let item = program.item_of(id).expect("a global's type is declared outside functions");
    let stored = program.struct_id(Origin::Piece(item, Piece::Held(identity)));
    let suffix = if forms.iter().any(HeldForm::is_atomic) { "atomic" } else { "packed" };
    let name = format!("{}_{suffix}", program.flat_name(id));
    program.module.structs.insert(stored, Struct { name, members });
    atomics.extend((0..forms.len()).filter(|&at| forms[at].is_atomic()).map(|at| (stored, at)));
    stored
}

/// The greatest power of two that divides both numbers. `alignment` is itself a power of two.
fn common(alignment: u32, bytes: u32) -> u32 {
    1 << (alignment | bytes).trailing_zeros()
}

/// Chooses a type's form. `atomics` has the members that lead from `ty` to what is atomic. In a buffer,
/// `placed` has the order of a matrix and the alignment that the value's address is sure to have.
fn form<'s>(
    program: &Program<'s>,
    ty: &Type,
    atomics: &[&[usize]],
    placed: Option<(Order<'s>, u32)>,
) -> HeldForm {
    let is_atomic = atomics.iter().any(|path| path.is_empty());
    let inner = |ty: &Type, placed| form(program, ty, atomics, placed);
    match (ty, placed) {
        (&Type::Scalar(kind), _) if is_atomic || kind == Scalar::Bool && placed.is_some() => {
            let kind = if kind == Scalar::Int { kind } else { Scalar::Uint };
            HeldForm::Word { kind, is_atomic }
        }
        (&Type::Vector(kind, width), _) => {
            let own = 4 * u32::from(width).next_power_of_two();
            match inner(&Type::Scalar(kind), placed) {
                HeldForm::Plain if placed.is_none_or(|(_, alignment)| alignment >= own) => {
                    HeldForm::Plain
                }
                component => HeldForm::Array(Box::new(component)),
            }
        }
        (_, Some((order, _))) if order.is_turned(program, ty) => {
            let scalar = ty.element().and_then(|line| line.element()).unwrap_or(Type::FLOAT);
            HeldForm::Turned(Box::new(inner(&scalar, Some((Order::default(), 4)))))
        }
        (&Type::Struct(id), _) => {
            let order = placed.map(|(order, _)| order).unwrap_or_default();
            let (whole, mut forms) = (structured::size(program, ty), Vec::new());
            for (index, part) in structured::parts(program, ty, order).iter().enumerate() {
                let own = |path: &&'_ [usize]| path.first().is_none_or(|&first| first == index);
                let paths = atomics.iter().copied().filter(own);
                let paths = Vec::from_iter(paths.map(|path| path.get(1..).unwrap_or_default()));
                let placed = placed
                    .map(|(_, outer)| (part.order, common(common(outer, whole), part.offset)));
                forms.push(form(program, &program.module[id].members[index].ty, &paths, placed));
            }
            let is_plain = forms.iter().all(|it| *it == HeldForm::Plain);
            if is_plain { HeldForm::Plain } else { HeldForm::Struct(forms) }
        }
        _ if let Some(element) = ty.element() => {
            let step = structured::size(program, &element);
            let placed = placed.map(|(order, outer)| (order.within(), common(outer, step)));
            HeldForm::array(inner(&element, placed))
        }
        _ => HeldForm::Plain,
    }
}
