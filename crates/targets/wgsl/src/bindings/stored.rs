//! The WGSL types that hold a `cbuffer`'s bytes at Direct3D's offsets.
//!
//! A value keeps its type wherever WGSL lays that out alike. Otherwise:
//! - a `bool` is a `u32`;
//! - an array's narrow elements, and the vectors of a matrix of pairs, are widened to four lanes;
//! - a vector that WGSL cannot align, as in `float a; float3 b;`, is split into scalars;
//! - a *guest*, such as `b` in `float a[2]; float b;`, lies in what WGSL counts as its host's padding,
//!   and so becomes a lane or a member of that;
//! - a struct with any of those in it gets a padded twin.

use ir::{GlobalId, Holder, Member, Module, Origin, Piece, Program, Struct, StructId, Type};
use model::memory::{Matrix, Shape};
use model::options::Matrices;
use model::{Length, Scalar};
use passes::layout::{self, REGISTER, Spot};

use crate::sizes::alignment;

/// How a stored value yields the declared one.
#[derive(Clone, Debug, PartialEq)]
pub enum ReadRoute {
    /// The stored value is the declared one.
    Plain,
    /// The value takes no room.
    Nothing,
    /// The value is within the member with that index.
    Member(usize, Box<ReadRoute>),
    /// The value is within the element with that index.
    Element(u32, Box<ReadRoute>),
    /// A scalar or a vector, in the lanes from `first` on.
    Lanes { first: u8, bits: Option<[u32; 2]> },
    /// A vector is split over the members from that index on.
    Split(usize),
    /// A matrix whose vectors start a register each. If `is_swapped`, its rows are the declared
    /// type's columns.
    Registers { is_swapped: bool },
    /// An array, element by element.
    Each(Box<ReadRoute>),
    /// A struct, with the route to each of its members.
    Members(Vec<ReadRoute>),
}

const FIRST_LANES: ReadRoute = ReadRoute::Lanes { first: 0, bits: None };

/// A value to be stored in a struct.
#[derive(Clone)]
pub struct Entry<'e> {
    /// The member has the value's name and its declared type.
    pub member: Member,
    pub shape: &'e Shape,
    pub spot: Spot,
    pub uniform: Option<GlobalId>,
}

/// The members of a struct that holds some entries.
#[derive(Default)]
pub struct Holding {
    pub members: Vec<Member>,
    /// The route to each entry.
    pub routes: Vec<ReadRoute>,
    /// For each member, the uniform that it is named after, and what follows that name.
    namesakes: Vec<Option<(GlobalId, &'static str)>>,
    /// Where the last member starts, and where WGSL has it end.
    last: (u32, u32),
}

/// A type that holds one value and its guests.
struct Stored {
    ty: Type,
    /// The size that WGSL gives the type, which may exceed Direct3D's.
    size: u32,
    route: ReadRoute,
    guests: Vec<ReadRoute>,
}

impl Holding {
    pub fn of(program: &mut Program, entries: &[Entry]) -> Holding {
        let mut holding =
            Holding { routes: vec![ReadRoute::Nothing; entries.len()], ..Holding::default() };
        let mut order =
            Vec::from_iter((0..entries.len()).filter(|&it| entries[it].shape.has_values()));
        order.sort_by_key(|&index| entries[index].spot.offset);
        let mut rest = &order[..];
        while let [own, later @ ..] = rest {
            let entry = &entries[*own];
            let offset = entry.spot.offset;
            // Bit fields share a word in the same way.
            let end = match layout::starts_register(entry.shape) {
                true => offset + layout::stride(entry.shape),
                false => offset + layout::size(entry.shape),
            };
            let guests;
            (guests, rest) =
                later.split_at(later.partition_point(|&it| entries[it].spot.offset < end));
            let within = moved(guests.iter().map(|&it| &entries[it]), offset);
            let stored =
                store(program, entry.shape, &entry.member.ty, entry.spot.bits, &within, false);
            let module = &program.module;
            if let Type::Vector(scalar, width) = stored.ty
                && !offset.is_multiple_of(alignment(module, &stored.ty))
            {
                let lanes = (0..).zip(["_x", "_y", "_z"]).take(width.into());
                let added = lanes.map(|(lane, suffix)| {
                    holding.add(module, entry, suffix, (Type::Scalar(scalar), 4), offset + 4 * lane)
                });
                holding.routes[*own] = ReadRoute::Split(Vec::from_iter(added)[0]);
                continue;
            }
            let index = holding.add(module, entry, "", (stored.ty, stored.size), offset);
            let routes = [stored.route].into_iter().chain(stored.guests);
            for (&entry, route) in [own].into_iter().chain(guests).zip(routes) {
                holding.routes[entry] = ReadRoute::Member(index, Box::new(route));
            }
        }
        holding
    }

    /// Adds a member at `offset`, with any padding that it needs before it, and returns its index.
    fn add(
        &mut self,
        module: &Module,
        entry: &Entry,
        suffix: &'static str,
        (ty, size): (Type, u32),
        offset: u32,
    ) -> usize {
        if self.members.is_empty() && offset > 0 {
            self.members.push(Member::new("padding", None, Type::UINT));
            self.namesakes.push(None);
            self.last = (0, 4);
        }
        if self.last.1.next_multiple_of(alignment(module, &ty)) != offset {
            self.extend_to(offset);
        }
        let mut member = Member { ty, ..entry.member.clone() };
        if !suffix.is_empty() {
            (member.name, member.source_name) = (member.name + suffix, None);
        }
        if !["", "_x"].contains(&suffix) {
            member.comments = Default::default();
        }
        self.last = (offset, offset + size);
        self.members.push(member);
        self.namesakes.push(entry.uniform.map(|uniform| (uniform, suffix)));
        self.members.len() - 1
    }

    fn extend_to(&mut self, offset: u32) {
        if let Some(last) = self.members.last_mut() {
            last.size = Some(offset - self.last.0);
        }
    }

    /// Puts the struct into the module.
    pub fn declare(self, program: &mut Program, id: StructId, name: String) -> Vec<ReadRoute> {
        for (member, namesake) in self.namesakes.into_iter().enumerate() {
            let holder =
                namesake.map(|(uniform, suffix)| ((id, member), Holder { uniform, suffix }));
            program.host.holders.extend(holder);
        }
        program.module.structs.insert(id, Struct { name, members: self.members });
        self.routes
    }
}

/// The entries, with their offsets counted from `start`.
fn moved<'e>(entries: impl IntoIterator<Item = &'e Entry<'e>>, start: u32) -> Vec<Entry<'e>> {
    let moved = |entry: &Entry<'e>| Entry {
        spot: Spot { offset: entry.spot.offset - start, ..entry.spot },
        ..entry.clone()
    };
    entries.into_iter().map(moved).collect()
}

/// Chooses a value's stored type. `fills_register` is for an array's element, which takes whole registers.
fn store(
    program: &mut Program,
    shape: &Shape,
    ty: &Type,
    bits: Option<[u32; 2]>,
    guests: &[Entry],
    fills_register: bool,
) -> Stored {
    let mut stored = match (shape, ty) {
        (Shape::Array(element, Some(count)), Type::Array(inner, length)) => {
            let guests = moved(guests, (count - 1) * layout::stride(element));
            let each = store(program, element, inner, None, &guests, true);
            Stored {
                ty: Type::Array(Box::new(each.ty), length.clone()),
                size: layout::stride(shape),
                route: ReadRoute::Each(Box::new(each.route)),
                guests: in_last(*count, each.guests),
            }
        }
        (Shape::Struct(..), &Type::Struct(id)) => {
            structure(program, shape, id, guests, fills_register)
        }
        (Shape::Matrix(matrix), _) if layout::starts_register(shape) => {
            registers(program.matrices, *matrix, ty, guests)
        }
        _ => lanes(ty, bits, guests, fills_register),
    };
    if stored.ty == *ty && !stored.route.is_swapped() && bits.is_none() {
        stored.route = ReadRoute::Plain;
    }
    stored
}

fn in_last(count: u32, guests: Vec<ReadRoute>) -> Vec<ReadRoute> {
    guests.into_iter().map(|guest| ReadRoute::Element(count - 1, Box::new(guest))).collect()
}

fn lanes(ty: &Type, bits: Option<[u32; 2]>, guests: &[Entry], fills_register: bool) -> Stored {
    let carrier = |ty: &Type| ty.scalar().filter(|&it| it != Scalar::Bool).unwrap_or(Scalar::Uint);
    // A float could not carry an integer, whose bits may be a NaN's or a denormal's.
    let is_mixed = guests.iter().any(|guest| carrier(&guest.member.ty) != carrier(ty));
    let scalar = if is_mixed { Scalar::Uint } else { carrier(ty) };
    let width = ty.width().expect("it is a scalar or a vector");
    let width = if fills_register && (width < 3 || !guests.is_empty()) { 4 } else { width };
    let guest =
        |it: &Entry| ReadRoute::Lanes { first: (it.spot.offset / 4) as u8, bits: it.spot.bits };
    Stored {
        ty: Type::with_width(scalar, width),
        size: 4 * u32::from(width),
        route: ReadRoute::Lanes { first: 0, bits },
        guests: guests.iter().map(guest).collect(),
    }
}

fn registers(matrices: Matrices, matrix: Matrix, ty: &Type, guests: &[Entry]) -> Stored {
    let (count, width) = matrix.vectors();
    let guests = moved(guests, u32::from(count - 1) * REGISTER);
    let vector = lanes(&Type::with_width(matrix.number.scalar, width), None, &guests, true);
    let holds_rows = !matches!(ty, Type::Matrix { .. }) || matrices == Matrices::Rows;
    Stored {
        ty: match vector.ty {
            Type::Vector(Scalar::Float, columns) => Type::Matrix { rows: count, columns },
            other => Type::Array(Box::new(other), Length::Fixed(count.into())),
        },
        size: u32::from(count) * REGISTER,
        route: ReadRoute::Registers { is_swapped: holds_rows != matrix.lies_by_rows() },
        guests: in_last(count.into(), vector.guests),
    }
}

fn structure(
    program: &mut Program,
    shape: &Shape,
    id: StructId,
    guests: &[Entry],
    fills_register: bool,
) -> Stored {
    let declared = program.module[id].members.clone();
    let members = layout::members(&program.module, shape, &Type::Struct(id)).into_iter();
    let own =
        members.map(|(it, shape, spot)| Entry { member: it.clone(), shape, spot, uniform: None });
    let entries = Vec::from_iter(own.chain(guests.iter().cloned()));
    let mut holding = Holding::of(program, &entries);
    let alignments = holding.members.iter().map(|member| alignment(&program.module, &member.ty));
    let mut size = holding.last.1.next_multiple_of(alignments.fold(4, u32::max));
    if fills_register && size != layout::stride(shape) {
        size = layout::stride(shape);
        holding.extend_to(size);
    }
    let is_plain = |(index, route): (usize, &ReadRoute)| {
        *route == ReadRoute::Member(index, Box::new(ReadRoute::Plain))
    };
    if guests.is_empty()
        && holding.members == declared
        && holding.routes.iter().enumerate().all(is_plain)
    {
        return Stored { ty: Type::Struct(id), size, route: ReadRoute::Plain, guests: Vec::new() };
    }
    let describe = |it: &Member| format!(" {} {} {:?}", it.name, program.ranked(&it.ty), it.size);
    let key =
        program.rank(id).to_owned() + &String::from_iter(holding.members.iter().map(describe));
    let item = program.item_of(id).expect("a uniform's struct is declared outside functions");
    let twin = program.struct_id(Origin::Piece(item, Piece::Padded(key)));
    let name = format!("{}_padded", program.module.name(id));
    let mut routes = holding.declare(program, twin, name);
    let guests = routes.split_off(declared.len());
    Stored { ty: Type::Struct(twin), size, route: ReadRoute::Members(routes), guests }
}

impl ReadRoute {
    /// Whether the route is to a matrix with rows and columns swapped, or to an array of those.
    pub fn is_swapped(&self) -> bool {
        match self {
            ReadRoute::Each(element) => element.is_swapped(),
            other => *other == ReadRoute::Registers { is_swapped: true },
        }
    }

    /// The route to `value[i]`, where that is an element of the stored value too.
    pub fn of_element(&self) -> Option<&ReadRoute> {
        match self {
            ReadRoute::Each(element) => Some(element),
            ReadRoute::Registers { is_swapped: false } => Some(&FIRST_LANES),
            _ => None,
        }
    }
}
