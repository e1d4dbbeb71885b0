//! Text to tree. Whatever the tree cannot hold is an error, so nothing is dropped unseen.
//!
//! It covers what SPIRV-Cross writes, where an assignment is always a statement, and no more. A
//! builtin that GLSL lacks goes by its name in the tree.

mod calls;
mod expressions;
mod statements;
mod tokens;

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use ir::{
    Expr, Function, FunctionId, Global, LocalId, Member, Module, Parameter, Storage, Struct, Type,
    Typing,
};
use model::shard::{CapacitySymbol, Symbols};
use model::{Direction, Length};

use tokens::{Class, Tokens};

/// How deep code may nest. The limit is far above what dxc lets through, and only keeps input from
/// overflowing the stack.
const NESTING_LIMIT: usize = 2000;
/// The member that SPIRV-Cross gives a struct that has none.
const PLACEHOLDER: &str = "empty_struct_member";

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct SyntaxError {
    pub line: usize,
    pub problem: String,
}

type Parsed<T> = Result<T, SyntaxError>;

/// A text's declarations, valid and with their effects, under the names that it gives them.
pub fn parse(text: &str) -> Parsed<Module> {
    let ParsedShard { mut module, broken } = parse_unit(text, &Symbols::default(), &|_| true)?;
    if let Some(error) = broken.into_values().next() {
        return Err(error);
    }
    for id in module.functions.ids() {
        module[id].effects = module.effects(&module[id]);
    }
    Ok(module)
}

pub(crate) struct ParsedShard {
    pub module: Module,
    /// The functions whose bodies could not be read. The module has their signatures.
    pub broken: BTreeMap<FunctionId, SyntaxError>,
}

/// `symbols` says which constants are arrays' lengths, and which structs stand for textures and samplers.
/// `is_wanted` says by a function's name whether to read its body, or leave that empty.
pub(crate) fn parse_unit(
    text: &str,
    symbols: &Symbols,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Parsed<ParsedShard> {
    let mut parser = Parser::new(text, Cow::Owned(Module::default()), &symbols.capacities);
    for (name, opaque) in &symbols.opaques {
        if let model::Type::Opaque(opaque) = *opaque {
            parser.types.insert(name, Type::Opaque(opaque));
        }
    }
    while !parser.tokens.is_at_end() {
        parser.declaration(is_wanted)?;
    }
    Ok(ParsedShard { module: parser.module.into_owned(), broken: parser.broken })
}

/// Reads one function, in which further names stand for these types and values of `module`.
pub fn parse_function(
    text: &str,
    module: &Module,
    types: Vec<(&'static str, Type)>,
    values: Vec<(&'static str, Expr)>,
) -> Parsed<Function> {
    let no_capacities = BTreeMap::new();
    let mut parser = Parser::new(text, Cow::Borrowed(module), &no_capacities);
    parser.types.extend(types);
    parser.values.extend(values);
    let (name, result) = parser.typed_name()?;
    parser.signature(name, result)?;
    parser.function_body()?;
    Ok(parser.function)
}

struct Parser<'t> {
    tokens: Tokens<'t>,
    depth: usize,
    module: Cow<'t, Module>,
    broken: BTreeMap<FunctionId, SyntaxError>,
    capacities: &'t BTreeMap<String, CapacitySymbol>,
    types: HashMap<&'t str, Type>,
    values: HashMap<&'t str, Expr>,
    functions: HashMap<&'t str, FunctionId>,
    /// The function that is being read.
    function: Function,
    visible: Vec<(&'t str, LocalId)>,
}

impl<'t> Parser<'t> {
    fn new(
        text: &'t str,
        module: Cow<'t, Module>,
        capacities: &'t BTreeMap<String, CapacitySymbol>,
    ) -> Self {
        Parser {
            tokens: Tokens::new(text),
            depth: 0,
            module,
            broken: BTreeMap::new(),
            capacities,
            types: HashMap::new(),
            values: HashMap::new(),
            functions: HashMap::new(),
            function: Function::new("", Type::Void),
            visible: Vec::new(),
        }
    }

    fn typing(&self) -> Typing<'_> {
        self.module.typing(&self.function.locals)
    }

    fn type_of(&self, expression: &Expr) -> Parsed<Type> {
        self.typing().try_of(expression).map_err(|invalid| self.tokens.error(invalid))
    }

    /// Reads one level further in, and in a scope of its own.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == NESTING_LIMIT {
            let message = format!("the code nests deeper than the limit of {NESTING_LIMIT}");
            return Err(self.tokens.error(message));
        }
        let visible = self.visible.len();
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.visible.truncate(visible);
        parsed
    }

    /// Items separated by commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.tokens.eat(close) {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The type that the next token names.
    fn named_type(&self) -> Option<Type> {
        let name = self.tokens.peek();
        self.types.get(name).cloned().or_else(|| Type::builtin(name))
    }

    /// Reads qualifiers, and returns the storage. Precisions are dropped, as every value has 32 bits.
    fn qualifiers(&mut self) -> Storage {
        let mut storage = Storage::Static;
        loop {
            match self.tokens.peek() {
                "const" => storage = Storage::Constant,
                "uniform" => storage = Storage::Uniform,
                "highp" | "mediump" => {}
                _ => return storage,
            }
            self.tokens.next += 1;
        }
    }

    fn ty(&mut self) -> Parsed<Type> {
        self.qualifiers();
        let ty = self.named_type().ok_or_else(|| self.tokens.expected("a type"))?;
        self.tokens.next += 1;
        self.dimensions(ty)
    }

    /// Reads any array lengths after a type or a name. An empty `[]` has the length 0.
    fn dimensions(&mut self, element: Type) -> Parsed<Type> {
        if !self.tokens.eat("[") {
            return Ok(element);
        }
        let length = match self.tokens.class(0) {
            Some(Class::Word) => match self.capacities.get(self.tokens.word()?) {
                Some(capacity) => Length::Capacity(capacity.name.clone()),
                None => return Err(self.tokens.error("an array's length is no capacity")),
            },
            Some(Class::Integer) => Length::Fixed(self.tokens.number()?.bits()),
            _ => Length::Fixed(0),
        };
        self.tokens.expect("]")?;
        Ok(Type::Array(Box::new(self.nested(|parser| parser.dimensions(element))?), length))
    }

    fn declarator(&mut self, ty: Type) -> Parsed<(&'t str, Type)> {
        Ok((self.tokens.word()?, self.dimensions(ty)?))
    }

    fn typed_name(&mut self) -> Parsed<(&'t str, Type)> {
        let ty = self.ty()?;
        self.declarator(ty)
    }

    fn declare(&mut self, name: &'t str, ty: Type) -> LocalId {
        let local = self.function.add_local(name, ty);
        self.visible.push((name, local));
        local
    }

    fn declaration(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Parsed<()> {
        if self.tokens.eat("precision") {
            self.ty()?;
            return self.tokens.expect(";");
        }
        if self.tokens.eat("struct") {
            return self.structure();
        }
        if self.tokens.eat("layout") {
            self.tokens.expect("(")?;
            self.list(")", |parser| {
                parser.tokens.word()?;
                parser.tokens.expect("=")?;
                parser.tokens.number()
            })?;
        }
        let storage = self.qualifiers();
        let (name, ty) = self.typed_name()?;
        if self.tokens.peek() == "(" {
            return self.function(name, ty, is_wanted(name));
        }
        let value = if self.tokens.eat("=") { Some(self.expression()?) } else { None };
        let id =
            self.module.to_mut().globals.add(Global { name: name.to_owned(), ty, storage, value });
        self.values.insert(name, Expr::Global(id));
        self.tokens.expect(";")
    }

    fn structure(&mut self) -> Parsed<()> {
        let name = self.tokens.word()?;
        if self.types.contains_key(name) {
            self.tokens.skip_braces()?;
            return self.tokens.expect(";");
        }
        self.tokens.expect("{")?;
        let mut members = Vec::new();
        while !self.tokens.eat("}") {
            let (name, ty) = self.typed_name()?;
            members.extend(
                (name != PLACEHOLDER).then(|| Member::new(name, Some(name.to_owned()), ty)),
            );
            self.tokens.expect(";")?;
        }
        let id = self.module.to_mut().structs.add(Struct { name: name.to_owned(), members });
        self.types.insert(name, Type::Struct(id));
        self.tokens.expect(";")
    }

    /// Reads a function. If its body cannot be read, only that function is recorded as broken.
    fn function(&mut self, name: &'t str, result: Type, is_wanted: bool) -> Parsed<()> {
        self.signature(name, result)?;
        let id = self.module.to_mut().functions.add(self.function.clone());
        self.functions.insert(name, id);
        let start = self.tokens.next;
        let body = if is_wanted { self.function_body() } else { self.tokens.skip_braces() };
        let function = std::mem::replace(&mut self.function, Function::new("", Type::Void));
        self.visible.clear();
        match body {
            Ok(()) => self.module.to_mut()[id] = function,
            Err(error) => {
                self.broken.insert(id, error);
                self.tokens.next = start;
                self.tokens.skip_braces()?;
            }
        }
        Ok(())
    }

    fn signature(&mut self, name: &str, result: Type) -> Parsed<()> {
        self.function = Function::new(name, result);
        self.tokens.expect("(")?;
        self.function.parameters = self.list(")", |parser| {
            let direction = match parser.tokens.peek() {
                "out" => Direction::Out,
                "inout" => Direction::InOut,
                _ => Direction::In,
            };
            parser.tokens.next += usize::from(direction.writes());
            let (name, ty) = parser.typed_name()?;
            let local = parser.declare(name, ty);
            Ok(Parameter { local, direction, position: local })
        })?;
        Ok(())
    }

    fn function_body(&mut self) -> Parsed<()> {
        self.function.body = self.body()?;
        ir::validate(&self.module, &self.function).map_err(|invalid| self.tokens.error(invalid))
    }
}

#[cfg(test)]
mod tests;
