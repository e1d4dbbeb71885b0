//! Functions, structs and globals, each under its id.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use model::source::Comments;
use model::{Length, Memory, Scalar};

use crate::{Expr, Function, Literal, Local, Type, Typing};

/// What a [`Table`] is indexed by.
pub trait Key: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($variant:ident($id:ident) in $table:ident),*) => {
        /// The id of any declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Id { $($variant($id)),* }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub struct $id(u32);

            impl Key for $id {
                fn new(index: usize) -> $id { $id(index as u32) }
                fn index(self) -> usize { self.0 as usize }
            }

            impl From<$id> for Id {
                fn from(id: $id) -> Id { Id::$variant(id) }
            }

            impl Index<$id> for Module {
                type Output = $variant;
                fn index(&self, id: $id) -> &$variant { &self.$table[id] }
            }

            impl IndexMut<$id> for Module {
                fn index_mut(&mut self, id: $id) -> &mut $variant { &mut self.$table[id] }
            }
        )*

        impl Module {
            pub fn has(&self, id: impl Into<Id>) -> bool {
                match id.into() { $(Id::$variant(id) => self.$table.get(id).is_some()),* }
            }

            pub fn remove(&mut self, id: impl Into<Id>) {
                match id.into() { $(Id::$variant(id) => drop(self.$table.remove(id))),* }
            }

            pub fn name(&self, id: impl Into<Id>) -> &str {
                match id.into() { $(Id::$variant(id) => &self[id].name),* }
            }

            pub fn set_name(&mut self, id: impl Into<Id>, name: String) {
                match id.into() { $(Id::$variant(id) => self[id].name = name),* }
            }

            pub fn ids(&self) -> Vec<Id> {
                let mut ids = Vec::new();
                $(ids.extend(self.$table.iter().map(|(id, _)| Id::from(id)));)*
                ids
            }
        }
    };
}

ids!(Function(FunctionId) in functions, Struct(StructId) in structs, Global(GlobalId) in globals);

impl Id {
    pub fn function(self) -> Option<FunctionId> {
        if let Id::Function(id) = self { Some(id) } else { None }
    }

    pub fn global(self) -> Option<GlobalId> {
        if let Id::Global(id) = self { Some(id) } else { None }
    }
}

/// Every declaration has a `name`: the source's at first, and the final one once `partition` has chosen it.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Table<FunctionId, Function>,
    pub structs: Table<StructId, Struct>,
    pub globals: Table<GlobalId, Global>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Struct {
    pub name: String,
    /// The members. A struct may be empty.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    /// The member's name in HLSL. None where HLSL reaches the contents with no `.name`, as for a base class.
    pub source_name: Option<String>,
    pub ty: Type,
    pub comments: Comments,
    /// The bytes that the member takes in a buffer, where that is more than its type needs.
    pub size: Option<u32>,
}

impl Member {
    pub fn new(name: &str, source_name: Option<String>, ty: Type) -> Member {
        Member { name: name.to_owned(), source_name, ty, comments: Comments::default(), size: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// The first value. Without one, a static starts at zero, and a constant is the consumer's to choose.
    pub value: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Constant,
    Static,
    /// The consumer supplies the value, and no code writes it.
    Uniform,
    /// `groupshared`: the threads of a workgroup share it, and it starts without a value.
    Workgroup,
    /// A buffer or a writable texture. Unless it is a counter, its type is an array of [`Length::Bound`].
    Resource(Memory),
}

impl Storage {
    /// Whether the global is a buffer, a writable texture or `groupshared`.
    pub fn is_memory(self) -> bool {
        match self {
            Storage::Workgroup | Storage::Resource(_) => true,
            Storage::Constant | Storage::Static | Storage::Uniform => false,
        }
    }
}

impl Module {
    pub fn typing<'t>(&'t self, locals: &'t [Local]) -> Typing<'t> {
        Typing { module: self, locals }
    }

    /// The buffer, writable texture or `groupshared` variable that a path leads into.
    pub fn memory(&self, path: &Expr) -> Option<GlobalId> {
        let &Expr::Global(id) = path.root() else { return None };
        self[id].storage.is_memory().then_some(id)
    }

    /// The type with its struct's name in place of the id.
    pub fn spelled(&self, ty: &Type) -> model::Type {
        ty.map(|&id| self[id].name.clone())
    }

    /// Whether a capacity is the length of the type, or of anything in it.
    pub fn has_capacity(&self, ty: &Type) -> bool {
        match ty {
            Type::Array(_, Length::Capacity(_)) => true,
            Type::Array(element, _) => self.has_capacity(element),
            Type::Struct(id) => {
                self[*id].members.iter().any(|member| self.has_capacity(&member.ty))
            }
            _ => false,
        }
    }

    /// The type's zero. None if the type has a capacity in it, or has no values, like `void` or a texture.
    pub fn zero(&self, ty: &Type) -> Option<Expr> {
        let zero = |scalar: Scalar| Expr::Literal(Literal::from_bits(scalar, 0));
        let parts = match ty {
            Type::Scalar(scalar) => return Some(zero(*scalar)),
            Type::Vector(scalar, _) => {
                return Some(Expr::Splat(ty.clone(), Box::new(zero(*scalar))));
            }
            Type::Matrix { .. } => Vec::new(),
            Type::Array(element, Length::Fixed(length)) => {
                vec![self.zero(element)?; *length as usize]
            }
            Type::Struct(id) => self[*id]
                .members
                .iter()
                .map(|member| self.zero(&member.ty))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(Expr::Construct(ty.clone(), parts))
    }
}

/// Values by id. An id can be handed out before it has a value, and outlives the value's removal.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    slots: Vec<Option<T>>,
    id: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Table { slots: Vec::new(), id: PhantomData }
    }
}

impl<I: Key, T> Table<I, T> {
    pub fn reserve(&mut self) -> I {
        self.slots.push(None);
        I::new(self.slots.len() - 1)
    }

    pub fn add(&mut self, value: T) -> I {
        let id = self.reserve();
        self.insert(id, value);
        id
    }

    pub fn insert(&mut self, id: I, value: T) {
        self.slots[id.index()] = Some(value);
    }

    pub fn remove(&mut self, id: I) -> Option<T> {
        self.slots[id.index()].take()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.slots[id.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((I::new(index), slot.as_ref()?)))
    }

    pub fn ids(&self) -> Vec<I> {
        self.iter().map(|(id, _)| id).collect()
    }

    /// The ids of the values that pass the test.
    pub fn ids_where(&self, test: impl Fn(&T) -> bool) -> Vec<I> {
        self.iter().filter(|(_, value)| test(value)).map(|(id, _)| id).collect()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().flatten()
    }
}

const GONE: &str = "what uses a refused declaration is refused too";

impl<I: Key, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.get(id).expect(GONE)
    }
}

impl<I: Key, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        self.slots[id.index()].as_mut().expect(GONE)
    }
}
