//! Finds every declaration outside function bodies. Each token ends up in exactly one chunk.

use std::collections::HashSet;
use std::ops::Range;

use model::Refusal;
use model::source::{
    Enums, Function, Global, Item, ItemId, Kind, Member, Storage, Struct, TemplateParameter,
    qualified,
};

use crate::constants;
use crate::heads::{self, Declarator, Head};
use crate::memory::{Declares, Typed};
use crate::syntax::{Chunk, ChunkKind, Syntax};
use crate::tokens::Tokens;

#[derive(Default)]
pub(crate) struct Parsed {
    pub items: Vec<Item>,
    pub syntax: Vec<Syntax>,
    pub chunks: Vec<Chunk>,
    pub enums: Enums,
    pub typed: Vec<Typed>,
    /// A refusal for each chunk that could not be read as a declaration.
    pub unreadable: Vec<Refusal>,
}

impl Parsed {
    /// The names of the templates and of their members.
    pub fn template_names(&self) -> HashSet<String> {
        let templates = self.items.iter().filter(|item| !item.template.is_empty());
        templates.map(|item| item.name.clone()).collect()
    }
}

pub(crate) fn parse(tokens: &Tokens) -> Parsed {
    let mut parser = Parser { tokens, parsed: Parsed::default(), declares: Vec::new() };
    parser.namespace_body(0..tokens.all.len(), &Scope::default());
    parser.parsed
}

/// Reads as much as it can of one declaration inside a function, as if it stood in a namespace `scope`.
pub(crate) fn one(tokens: &Tokens, range: Range<usize>, scope: &str) -> Parsed {
    let mut parser = Parser { tokens, parsed: Parsed::default(), declares: Vec::new() };
    _ = parser.declaration(range, &Scope { path: vec![scope.to_owned()], ..Scope::default() });
    parser.parsed
}

#[derive(Clone, Default)]
struct Scope {
    path: Vec<String>,
    owner: Option<ItemId>,
    template: Vec<TemplateParameter>,
    is_specialised_struct: bool,
    buffer: Option<String>,
}

/// What is known of a declaration once its attributes and `template<..>` are read.
struct Start<'s> {
    scope: &'s Scope,
    first: usize,
    head: usize,
    template_head: Range<usize>,
    template: Vec<TemplateParameter>,
}

struct Parser<'t, 'a> {
    tokens: &'t Tokens<'a>,
    parsed: Parsed,
    /// The names that the chunk being read declares.
    declares: Vec<usize>,
}

impl Parser<'_, '_> {
    fn namespace_body(&mut self, range: Range<usize>, scope: &Scope) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            let stop = || tokens.find(index..range.end, &[";", "{"]);
            let head = tokens.skip_squares(index);
            let (kind, end) = match tokens.text(head) {
                "cbuffer" | "tbuffer" if tokens.text(stop()) == "{" => {
                    let (open, name) = (stop(), tokens.text(head + 1).to_owned());
                    self.end_chunk(ChunkKind::BufferEdge, index..open + 1, scope);
                    index = tokens.partner(open);
                    self.namespace_body(
                        open + 1..index,
                        &Scope { buffer: Some(name), ..scope.clone() },
                    );
                    (ChunkKind::BufferEdge, index + 1)
                }
                "namespace" if tokens.text(stop()) == "{" => {
                    let (open, mut inner) = (stop(), scope.clone());
                    inner
                        .path
                        .extend(tokens.words(index + 1..open).map(|(_, name)| name.to_owned()));
                    self.end_chunk(ChunkKind::OpenNamespace, index..open + 1, scope);
                    index = tokens.partner(open);
                    self.namespace_body(open + 1..index, &inner);
                    (ChunkKind::CloseNamespace, index + 1)
                }
                "using" if tokens.text(index + 2) == "=" => {
                    (ChunkKind::Declaration, self.readable(index..range.end, scope))
                }
                "namespace" | "using" => (ChunkKind::Ambient, (stop() + 1).min(range.end)),
                "technique" | "technique10" | "technique11" => (
                    ChunkKind::Declaration,
                    tokens.skip(tokens.find(index..range.end, &["{"])).min(range.end),
                ),
                _ => (ChunkKind::Declaration, self.readable(index..range.end, scope)),
            };
            self.end_chunk(kind, index..end, scope);
            index = end;
        }
    }

    /// Reads a declaration or steps over what is none, and returns the index after it.
    fn readable(&mut self, range: Range<usize>, scope: &Scope) -> usize {
        let tokens = self.tokens;
        let (count, typed) = (self.parsed.items.len(), self.parsed.typed.len());
        self.declaration(range.clone(), scope).unwrap_or_else(|refusal| {
            self.parsed.unreadable.push(refusal);
            self.parsed.items.truncate(count);
            self.parsed.syntax.truncate(count);
            self.parsed.typed.truncate(typed);
            // A macro that is not defined need not end in a `;`.
            let after_call = tokens.skip(range.start + 1);
            match tokens.text(range.start + 1) == "(" && tokens.is_word(after_call) {
                true => after_call,
                false => tokens.skip(tokens.find(range.clone(), &[";", "{"])).min(range.end),
            }
        })
    }

    /// Adds a chunk, with the items and the names that have been read since the chunk before it.
    fn end_chunk(&mut self, kind: ChunkKind, range: Range<usize>, scope: &Scope) {
        let Parsed { syntax, chunks, .. } = &self.parsed;
        let items = (syntax.partition_point(|it| it.chunk < chunks.len())..syntax.len()).collect();
        self.parsed.chunks.push(Chunk {
            kind,
            range,
            namespaces: scope.path.clone(),
            declares: std::mem::take(&mut self.declares),
            items,
        });
    }

    /// Reads the declaration at the start of the range, and returns the index after it.
    fn declaration(&mut self, range: Range<usize>, scope: &Scope) -> Result<usize, Refusal> {
        let (tokens, end) = (self.tokens, range.end);
        let head = tokens.skip_squares(range.start);
        let mut start = Start {
            scope,
            first: range.start,
            head,
            template_head: head..head,
            template: scope.template.clone(),
        };
        let mut index = head;
        while tokens.text(index) == "template" && tokens.text(index + 1) == "<" && index + 1 < end {
            let after = tokens.skip_angles(index + 1, end);
            start.template.extend(heads::template_parameters(tokens, index + 2..after - 1));
            start.template_head = index..after;
            index = tokens.skip_squares(after);
        }
        let stop = tokens.find(index..end, &[";", "{", "(", "="]);
        let keyword = tokens.find(index..stop, &["struct", "class", "interface", "enum"]);
        let first_item = self.parsed.items.len();
        let after = match tokens.text(index) {
            ";" => index + 1,
            "using" | "_Static_assert" | "static_assert" | "template" => {
                let last = self.semicolon(tokens.find(index..end, &[";"]), end)?;
                self.declare(scope, index + 1);
                if tokens.text(index + 2) == "=" {
                    self.add_alias(scope, index + 1, &tokens.spell(index + 3..last));
                    self.add_typed(Declares::Typedef, scope, index + 3..last, index + 1..index + 2);
                }
                last + 1
            }
            _ if keyword < stop && stop < end && tokens.text(stop) == "{" => {
                self.type_definition(&start, index, keyword, stop, end)?
            }
            _ => {
                let head = Head::read(tokens, index..end)
                    .filter(|head| head.path > index && head.end < end);
                let head = head.ok_or_else(|| tokens.refusal(index, "expected a declaration"))?;
                if tokens.text(head.end) == "(" {
                    return self.function(&start, &head, end);
                }
                if matches!(head.ty(tokens).as_str(), "struct" | "class" | "enum" | "enum class") {
                    self.declare(scope, head.name);
                    return Ok(self.semicolon(tokens.find(index..end, &[";"]), end)? + 1);
                }
                self.variables(&start, &head, head.name, head.ty(tokens), end)?
            }
        };
        // Items nested in a struct have their ends already.
        for id in first_item..self.parsed.items.len() {
            if self.parsed.syntax[id].range.is_empty() {
                self.parsed.syntax[id].range.end = after;
                self.parsed.items[id].last_line = tokens.at(after - 1).line;
            }
        }
        Ok(after)
    }

    /// Returns `index` if a `;` stands there, and before `end`.
    fn semicolon(&self, index: usize, end: usize) -> Result<usize, Refusal> {
        let is_there = index < end && self.tokens.text(index) == ";";
        if is_there { Ok(index) } else { Err(self.tokens.refusal(index, "expected `;`")) }
    }

    fn members(&mut self, open: usize, scope: &Scope) -> Result<(), Refusal> {
        let (mut index, close) = (open + 1, self.tokens.partner(open));
        while index < close {
            index = self.declaration(index..close, scope)?;
        }
        Ok(())
    }

    /// Records a name that the chunk declares. A member is left out, since code reaches it through its struct.
    fn declare(&mut self, scope: &Scope, name: usize) {
        if scope.owner.is_none() {
            self.declares.push(name);
        }
    }

    fn add_typed(
        &mut self,
        declares: Declares,
        scope: &Scope,
        specifiers: Range<usize>,
        declarator: Range<usize>,
    ) {
        self.parsed.typed.push(Typed {
            declares,
            specifiers,
            declarator,
            scope: scope.path.clone(),
        });
    }

    /// Records a typedef, if it is one of an enum.
    fn add_alias(&mut self, scope: &Scope, name: usize, ty: &str) {
        if let Some(meant) = self.parsed.enums.named(&scope.path, ty).cloned() {
            self.parsed.enums.0.insert(qualified(&scope.path, self.tokens.text(name)), meant);
        }
    }

    fn push(&mut self, start: &Start, name_token: usize, name: String, kind: Kind) -> ItemId {
        let scope = start.scope;
        self.declare(scope, name_token);
        self.parsed.items.push(Item {
            name,
            scope: scope.path.clone(),
            owner: scope.owner,
            at: self.tokens.at(name_token),
            first_line: self.tokens.at(start.first).line,
            last_line: self.tokens.at(name_token).line,
            comments: Default::default(),
            template: start.template.clone(),
            kind,
        });
        self.parsed.syntax.push(Syntax {
            chunk: self.parsed.chunks.len(),
            range: start.first..start.first,
            head: start.head,
            name: name_token,
            template_head: start.template_head.clone(),
            lexical_scope: scope.path.clone(),
            in_struct: scope.owner.is_some(),
            buffer: scope.buffer.clone(),
            is_specialised_struct: scope.is_specialised_struct,
            ..Syntax::default()
        });
        self.parsed.items.len() - 1
    }

    /// Moves an item whose name has a path, such as `Box::area`, into the scope that the path names.
    fn qualify(&mut self, id: ItemId, head: &Head) {
        let qualifiers = head.qualifiers(self.tokens);
        if qualifiers.is_empty() {
            return;
        }
        let items = &mut self.parsed.items;
        items[id].scope.extend(qualifiers);
        let path = items[id].scope.join("::");
        let is_owner = |item: &Item| item.is_struct() && item.qualified_name() == path;
        items[id].owner = items.iter().position(is_owner);
        if items[id].owner.is_some() {
            // An operator is used without its name, so the definition comes wherever its struct does.
            self.declares.push(head.path);
        }
    }

    fn function(&mut self, start: &Start, head: &Head, end: usize) -> Result<usize, Refusal> {
        let tokens = self.tokens;
        let open = tokens.find(head.end..end, &["{", ";"]);
        let is_definition = open < end && tokens.text(open) == "{";
        let after = if is_definition { tokens.skip(open) } else { self.semicolon(open, end)? + 1 };
        let body = if is_definition { open..after } else { after..after };
        let suffix: String = (head.name + 1..head.end).map(|index| tokens.text(index)).collect();
        let (name, specialisation) = match tokens.text(head.name) {
            "operator" => (format!("operator{suffix}"), String::new()),
            name => (name.to_owned(), tokens.spell(head.name + 1..head.end)),
        };
        let (parameters, defaults) = heads::parameters(tokens, head.end).into_iter().unzip();
        let function = Function {
            return_type: head.ty(tokens),
            linkage: head.linkage(tokens, tokens.skip(head.end)..open),
            parameters,
            specialisation,
            const_locals: constants::const_locals(tokens, body.clone())
                .into_iter()
                .flat_map(|local| local.names)
                .map(str::to_owned)
                .collect(),
            ..Function::default()
        };
        let kind =
            if is_definition { Kind::Function(function) } else { Kind::Prototype(function, None) };
        let id = self.push(start, head.name, name, kind);
        self.qualify(id, head);
        self.parsed.items[id].last_line = tokens.at(after - 1).line;
        let syntax = &mut self.parsed.syntax[id];
        (syntax.range.end, syntax.body, syntax.defaults) = (after, body, defaults);
        syntax.is_static = head.has(tokens, "static");
        Ok(after)
    }

    /// Reads the declarators from the name at `first` to the `;`.
    fn variables(
        &mut self,
        start: &Start,
        head: &Head,
        first: usize,
        ty: String,
        end: usize,
    ) -> Result<usize, Refusal> {
        let (tokens, scope) = (self.tokens, start.scope);
        let has = |qualifier| head.has(tokens, qualifier);
        let is_static = has("static") || head.path < head.name;
        let storage = match (is_static, has("const")) {
            _ if has("groupshared") => Storage::GroupShared,
            (true, true) => Storage::Const,
            (true, false) => Storage::Static,
            (false, _) => Storage::Uniform,
        };
        let mut next = first;
        loop {
            let Declarator { name, dimensions, initialiser, end: stop } =
                Declarator::read(tokens, next, end);
            let (text, ty) = (tokens.text(name).to_owned(), ty.clone());
            match scope.owner {
                _ if has("typedef") => {
                    self.declare(scope, name);
                    self.add_alias(scope, name, &ty);
                    self.add_typed(Declares::Typedef, scope, head.start..first, name..stop);
                }
                Some(owner) if !is_static => {
                    self.add_typed(Declares::Member(owner), scope, head.start..first, name..stop);
                    let line = tokens.at(name).line;
                    let has_colon = tokens.text(name + 1) == ":";
                    let bits = tokens.integers(name..stop).next().filter(|_| has_colon);
                    if let Kind::Struct(owner) = &mut self.parsed.items[owner].kind {
                        owner.members.push(Member {
                            name: text,
                            ty,
                            dimensions,
                            bits,
                            line,
                            comments: Default::default(),
                            linkage: head.linkage(tokens, name..stop),
                        });
                    }
                }
                // A static member without a value is defined after its struct.
                Some(_) if initialiser.is_none() => {}
                _ => {
                    let (has_initialiser, body) =
                        (initialiser.is_some(), initialiser.unwrap_or_default());
                    let global = Global { storage, ty, dimensions, has_initialiser };
                    let id = self.push(start, name, text, Kind::Global(global));
                    self.qualify(id, head);
                    self.parsed.syntax[id].body = body;
                    self.add_typed(Declares::Global(id), scope, head.start..first, name..stop);
                    if name != first {
                        self.parsed.items[id].first_line = tokens.at(name).line;
                    }
                }
            }
            if stop >= end || tokens.text(stop) != "," {
                return Ok(self.semicolon(stop, end)? + 1);
            }
            next = stop + 1;
        }
    }

    /// Reads a struct or enum with a body, and any variables or typedef names after it.
    fn type_definition(
        &mut self,
        start: &Start,
        index: usize,
        keyword: usize,
        open: usize,
        end: usize,
    ) -> Result<usize, Refusal> {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        let is_enum = tokens.text(keyword) == "enum";
        let is_scoped = is_enum && matches!(tokens.text(keyword + 1), "class" | "struct");
        let own_name = tokens.skip_squares(keyword + 1 + usize::from(is_scoped));
        let own_name = tokens.is_word(own_name).then_some(own_name);
        let declarator = (after < end && tokens.is_word(after)).then_some(after);
        let is_typedef = tokens.find(index..keyword, &["typedef"]) < keyword;
        // In `typedef struct Tag {..} Name;` the name that code uses is the second.
        let name = if is_typedef { declarator.or(own_name) } else { own_name.or(declarator) };
        let mut inner = Scope { template: start.template.clone(), ..start.scope.clone() };
        let mut ty = own_name.map_or("int", |name| tokens.text(name)).to_owned();
        if let Some(own_name) = own_name.filter(|&own_name| is_enum || Some(own_name) != name) {
            self.declare(start.scope, own_name);
        }
        if is_enum {
            if let Some(name) = own_name.or(declarator.filter(|_| is_typedef)) {
                self.add_typed(Declares::Enum, start.scope, name..name, name..name + 1);
                let name = qualified(&start.scope.path, tokens.text(name));
                self.parsed.enums.0.insert(name.clone(), name);
            }
            inner.path.extend(is_scoped.then(|| ty.clone()));
            let template = start.template.clone();
            let start = Start { scope: &inner, template_head: 0..0, template, ..*start };
            self.enumerators(&start, open, &ty, is_scoped);
        } else if let Some(name) = name {
            let is_type_name = is_typedef || own_name.is_some();
            let text = if is_type_name {
                tokens.text(name).to_owned()
            } else {
                format!("{}_type", tokens.text(name))
            };
            let id = self.push(start, name, text.clone(), Kind::Struct(Struct::default()));
            inner.is_specialised_struct |= tokens.text(name + 1) == "<";
            let syntax = &mut self.parsed.syntax[id];
            (syntax.body, syntax.is_anonymous) = (open..after, own_name.is_none());
            // No variable can have an interface's type, so it too is compiled only where it is used.
            syntax.is_specialised_struct =
                inner.is_specialised_struct || tokens.text(keyword) == "interface";
            ty = if own_name.is_some() { ty } else { format!("spx_{}{text}", inner.path.concat()) };
            syntax.path = ty.clone();
            inner.path.push(text);
            inner.owner = Some(id);
            self.members(open, &inner)?;
        } else {
            return Err(tokens.refusal(keyword, "this struct has no name"));
        }
        match declarator {
            Some(name) => {
                // The qualifiers stand before the type, and nothing between its braces is one.
                let head = Head { start: index, path: keyword, name: keyword, end: name + 1 };
                self.variables(start, &head, name, ty, end)
            }
            None => Ok(self.semicolon(after, end)? + 1),
        }
    }

    fn enumerators(&mut self, start: &Start, open: usize, ty: &str, is_scoped: bool) {
        let tokens = self.tokens;
        for Range { start: index, end } in tokens.arguments(open) {
            let name = tokens.text(index);
            let global = Global {
                storage: Storage::Enumerator,
                ty: "int".into(),
                dimensions: String::new(),
                has_initialiser: true,
            };
            let id = self.push(start, index, name.to_owned(), Kind::Global(global));
            self.parsed.items[id].first_line = tokens.at(index).line;
            let syntax = &mut self.parsed.syntax[id];
            if tokens.text(index + 1) == "=" {
                syntax.body = index + 2..end;
            }
            let enum_name = if is_scoped { syntax.lexical_scope.pop() } else { None };
            syntax.plain_enum = if is_scoped { "" } else { ty }.to_owned();
            syntax.path = qualified(enum_name.as_slice(), name);
        }
    }
}
