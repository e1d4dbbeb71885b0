//! Writes a shard's HLSL: the user's tokens, with markers in the bodies and wrappers between them.
//!
//! dxc emits only what an entry point reaches, so the entry calls one wrapper for each thing to keep.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use model::Direction;
use model::shard::{ENTRY, Plan, RESULT, Role, Slot, TYPE_ARGUMENT, VALUE_ARGUMENT};
use model::source::{Function, Global, ItemId, Kind, Position, Storage};

use crate::Scan;
use crate::constants::{Rewrites, TWIN_SUFFIX};
use crate::operations::{self, OPERATION_PREFIX};
use crate::overrides::OWN_PREFIX;
use crate::shard::{Shard, ShardOptions, Unit};
use crate::syntax::Chunk;
use crate::tokens::integer;

pub(crate) struct Writer<'w, 'a> {
    scan: &'w Scan<'a>,
    units: &'w [Unit],
    roots: &'w HashSet<ItemId>,
    options: &'w ShardOptions,
    text: String,
    lines: Vec<(Position, Option<ItemId>)>,
    /// The unit whose code is being written.
    current: Option<ItemId>,
    slots: Vec<ItemId>,
    slot_of: HashMap<ItemId, Slot>,
    plan: Plan,
    /// The statements of the entry point.
    calls: Vec<(ItemId, String)>,
    wrappers: usize,
    operations: BTreeSet<&'a str>,
    needs_control: bool,
    spells_sentinel: Vec<ItemId>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(
        scan: &'w Scan<'a>,
        units: &'w [Unit],
        roots: &'w HashSet<ItemId>,
        options: &'w ShardOptions,
    ) -> Self {
        Writer {
            scan,
            units,
            roots,
            options,
            text: String::new(),
            lines: vec![Default::default()],
            current: None,
            slots: Vec::new(),
            slot_of: HashMap::new(),
            plan: Plan::default(),
            calls: Vec::new(),
            wrappers: 0,
            operations: BTreeSet::new(),
            needs_control: false,
            spells_sentinel: Vec::new(),
        }
    }

    pub fn chunk(&mut self, chunk: &Chunk) {
        let scan = self.scan;
        // An item is edited where its body starts, and gets its wrappers where its declaration ends.
        let mut stops = Vec::new();
        for &id in &chunk.items {
            let syntax = &scan.syntax[id];
            match scan.source.items[id].kind {
                Kind::Function(_) => stops.push((syntax.range.start, true, id)),
                Kind::Struct(_) if syntax.is_anonymous => stops.push((syntax.body.start, true, id)),
                Kind::Struct(_) if scan.has_namesake(id) => stops.push((syntax.name, true, id)),
                _ => {}
            }
            stops.push((syntax.range.end, false, id));
        }
        stops.sort_unstable();
        let mut cursor = chunk.range.start;
        for (stop, is_edit, id) in stops {
            self.copy(cursor..stop, &Rewrites::default());
            if !is_edit
                && matches!(scan.source.items[id].kind, Kind::Prototype(_, Some(_)))
                && !scan.syntax[id].in_struct
                && scan.is_overriding(&scan.source.items[id].name)
            {
                self.renamed_head(id, &format!("{OWN_PREFIX}{}", scan.source.items[id].name));
            }
            cursor = cursor.max(stop);
            match &scan.source.items[id].kind {
                Kind::Function(function) if is_edit => cursor = self.function(id, function),
                _ if is_edit && scan.syntax[id].is_anonymous => {
                    self.put(format_args!(" {}", scan.syntax[id].path))
                }
                _ if is_edit => cursor = self.unique_struct_name(id),
                Kind::Function(function) => self.default_arguments(id, id, function),
                Kind::Prototype(function, Some(definition)) => {
                    self.default_arguments(id, *definition, function)
                }
                Kind::Prototype(_, None) => {}
                Kind::Struct(_) => self.layout(id),
                Kind::Global(global) => self.global(id, global),
            }
            self.current = None;
        }
        self.copy(cursor..chunk.range.end, &Rewrites::default());
    }

    pub fn finish(mut self) -> Shard {
        self.start_line(Position::default());
        self.put(format_args!("[shader(\"pixel\")] void {ENTRY}() {{"));
        for (id, call) in std::mem::take(&mut self.calls) {
            self.enter(id);
            self.put(format_args!("{call}();"));
        }
        self.put(format_args!("}}\n"));
        let mut prelude = String::new();
        for (name, sentinel) in &self.plan.sentinels {
            let _ = writeln!(prelude, "#define {name} {sentinel}");
        }
        if self.plan.marks_asfloat {
            prelude.push_str("#define asfloat(...) (- -asfloat(__VA_ARGS__))\n");
        }
        prelude.extend(self.operations.iter().map(|name| operations::stubs(name)));
        self.lines.splice(0..0, prelude.lines().map(|_| Default::default()));
        let Writer { slots, plan, lines, spells_sentinel, .. } = self;
        let needs_control = self.needs_control && !plan.sentinels.is_empty();
        Shard { text: prelude + &self.text, slots, plan, lines, needs_control, spells_sentinel }
    }

    fn put(&mut self, text: std::fmt::Arguments) {
        let _ = self.text.write_fmt(text);
    }

    fn start_line(&mut self, at: Position) {
        self.text.push('\n');
        self.lines.push((at, self.current));
    }

    /// Starts a line whose errors are the item's own.
    fn enter(&mut self, id: ItemId) {
        self.current = self.roots.contains(&id).then_some(id);
        self.start_line(self.scan.source.items[id].at);
    }

    fn copy(&mut self, range: Range<usize>, rewrites: &Rewrites) {
        let (scan, tokens) = (self.scan, &self.scan.tokens);
        for index in range.clone().filter(|index| !rewrites.dropped.contains(index)) {
            let token = tokens.all[index];
            if index == range.start || self.lines.last().is_some_and(|line| line.0 != token.at) {
                self.start_line(token.at);
            } else if token.spaced || rewrites.dropped.contains(&(index - 1)) {
                self.text.push(' ');
            }
            match token.text {
                // An export beside an entry point aborts dxc 1.8.
                "export" => continue,
                "[" if !self.options.sentinels.is_empty() && !self.needs_control => {
                    self.note_length(index)
                }
                "enum" => {
                    self.plan.marks_asfloat =
                        !scan.source.items.iter().any(|item| item.name == "asfloat")
                }
                word if scan.calls_operation(index) => {
                    self.operations.insert(word);
                    self.text.push_str(OPERATION_PREFIX);
                }
                word => {
                    if let Some(&sentinel) = self.options.sentinels.get(word) {
                        self.plan.sentinels.insert(word.to_owned(), sentinel);
                    }
                    // Only a pinned sentinel can be among the library's numbers.
                    if let Some((name, &sentinel)) =
                        self.options.sentinels.iter().find(|entry| integer(word) == Some(*entry.1))
                    {
                        self.plan.sentinels.insert(name.clone(), sentinel);
                        self.spells_sentinel.extend(self.current);
                        self.needs_control = true;
                    }
                }
            }
            if scan.overridden.contains(&index) {
                self.text.push_str(OWN_PREFIX);
            }
            self.text.push_str(token.text);
            if rewrites.twins.contains(&index) {
                self.text.push_str(TWIN_SUFFIX);
            }
        }
    }

    fn note_length(&mut self, open: usize) {
        let tokens = &self.scan.tokens;
        let (name, inside) = (tokens.subscripted(open), tokens.text(open + 1));
        let is_plain = || {
            tokens.partner(open) == open + 2
                && (integer(inside).is_some()
                    || self.options.sentinels.contains_key(inside)
                    || self.scan.is_named_number(open + 1))
        };
        let is_declarator =
            tokens.follows_a_type(name) || matches!(tokens.before(name), ">" | "," | "}");
        self.needs_control |= is_declarator && !is_plain();
    }

    fn copy_code(&mut self, id: ItemId, range: Range<usize>) {
        let rewrites = match self.options.fold_constants {
            true => Rewrites::default(),
            false => self.scan.rewrites(&self.scan.source.items[id], range.clone()),
        };
        self.copy(range, &rewrites);
    }

    fn slot(&mut self, id: ItemId) -> Slot {
        *self.slot_of.entry(id).or_insert_with(|| {
            self.slots.push(id);
            self.slots.len() - 1
        })
    }

    /// The template arguments with which the entry point must reach an item: none, or those asked for.
    fn requests(&self, id: ItemId) -> Vec<&'w str> {
        let arguments = |unit: &'w Unit| {
            if let Unit::Instance(_, arguments) = unit { arguments.as_str() } else { "" }
        };
        self.units.iter().filter(|unit| unit.item() == id).map(arguments).collect()
    }

    /// Opens a wrapper next to the item `place`, and has the entry point call it for each request.
    /// Returns its name.
    fn open_wrapper(&mut self, place: ItemId, owner: ItemId, requests: &[&str]) -> String {
        let syntax = &self.scan.syntax[place];
        let name = format!("spx_wrapper_{}", self.wrappers);
        self.wrappers += 1;
        self.enter(owner);
        // The three tokens of `template<>` declare no parameter.
        let is_template = syntax.template_head.len() > 3;
        if is_template {
            self.copy(syntax.template_head.clone(), &Rewrites::default());
        }
        self.put(format_args!(
            " {}void {name}() {{ ",
            if syntax.in_struct { "static " } else { "" }
        ));
        let scope = syntax.lexical_scope.join("::");
        for arguments in requests {
            let call = match (scope.is_empty(), is_template) {
                (true, _) => format!("{name}{arguments}"),
                (false, true) => format!("{scope}::{name}{arguments}"),
                (false, false) => format!("{scope}{arguments}::{name}"),
            };
            self.calls.push((owner, call));
        }
        name
    }

    /// Writes a function, and returns the index of the token after it.
    fn function(&mut self, id: ItemId, function: &Function) -> usize {
        let scan = self.scan;
        let (item, syntax, slot) = (&scan.source.items[id], &scan.syntax[id], self.slot(id));
        let directions = function.parameters.iter().map(|parameter| parameter.direction);
        self.plan.directions.insert(
            slot,
            function.has_self.then_some(Direction::InOut).into_iter().chain(directions).collect(),
        );
        let requests = self.requests(id);
        // A plain function is compiled under a name of its own, so that no overload can make the
        // wrapper's call ambiguous. Callers still find the original, as a stub.
        let is_plain = item.owner.is_none()
            && item.scope == syntax.lexical_scope
            && syntax.template_head.is_empty();
        let keeps_body = scan.keeps_body(id, self.roots);
        let mut callee = item.scope[syntax.lexical_scope.len()..]
            .iter()
            .fold(String::new(), |path, scope| path + scope + "::");
        callee =
            if function.has_self { format!("spx_self.{}", item.name) } else { callee + &item.name };
        let default_calls = self.instance_defaults(id, function);
        self.current = self.roots.contains(&id).then_some(id);
        if is_plain || !keeps_body {
            self.copy(syntax.head..syntax.body.start, &Rewrites::default());
            self.put(format_args!(" {{ bool {}; for (;;) {{}} }}", Role::Stub(slot).marker()));
        }
        if is_plain && scan.is_overriding(&item.name) {
            self.renamed_head(id, &format!("{OWN_PREFIX}{}", item.name));
            self.put(format_args!(" {{ bool {}; for (;;) {{}} }}", Role::Stub(slot).marker()));
        }
        if !keeps_body {
            return syntax.range.end;
        }
        if is_plain {
            callee = format!("spx_function_{slot}");
            self.renamed_head(id, &callee);
        } else {
            self.copy(syntax.head..syntax.body.start, &Rewrites::default());
        }
        self.put(format_args!(" {{ bool {};", Role::Definition(slot).marker()));
        self.template_arguments(id);
        self.put(format_args!("{default_calls}"));
        self.copy_code(id, syntax.body.start + 1..syntax.body.end);
        if !requests.is_empty() {
            self.plan.wanted.push(Role::Definition(slot));
            self.open_wrapper(id, id, &requests);
            self.call(id, function, &callee);
        }
        syntax.range.end
    }

    fn renamed_head(&mut self, id: ItemId, name: &str) {
        let syntax = &self.scan.syntax[id];
        self.copy(syntax.head..syntax.name, &Rewrites::default());
        self.put(format_args!(" {name}"));
        self.copy(syntax.name + 1..syntax.body.start, &Rewrites::default());
    }

    /// Locals from which each instance's arguments can be read.
    fn template_arguments(&mut self, id: ItemId) {
        for (index, parameter) in self.scan.source.items[id].template.iter().enumerate() {
            match parameter.is_type {
                true => self.put(format_args!(" {} {TYPE_ARGUMENT}{index};", parameter.name)),
                false => self
                    .put(format_args!(" int {VALUE_ARGUMENT}{index} = (int){};", parameter.name)),
            }
        }
    }

    fn call(&mut self, id: ItemId, function: &Function, callee: &str) {
        let items = &self.scan.source.items;
        let (item, syntax) = (&items[id], &self.scan.syntax[id]);
        if let Some(owner) = item.owner.filter(|_| function.has_self) {
            let ty = if syntax.in_struct {
                self.scan.syntax[owner].path.clone()
            } else {
                items[owner].qualified_name()
            };
            self.put(format_args!("{ty} spx_self; "));
        }
        let mut arguments = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            self.put(format_args!("{} spx_{index}{}; ", parameter.ty, parameter.dimensions));
            arguments.push(format!("spx_{index}"));
        }
        let explicit = self.scan.own_arguments(id) + &function.specialisation;
        self.put(format_args!("{callee}{explicit}({}); }}", arguments.join(", ")));
    }

    /// A wrapper that leaves a value in its result. `place` is the item in whose scope the text is valid.
    fn value(&mut self, place: ItemId, owner: ItemId, role: Role, ty: &str, dimensions: &str) {
        self.open_wrapper(place, owner, &[""]);
        self.put(format_args!("bool {}; {ty} {RESULT}{dimensions}", role.marker()));
        self.plan.wanted.extend(self.roots.contains(&owner).then_some(role));
    }

    fn default_arguments(&mut self, place: ItemId, definition: ItemId, function: &Function) {
        let scan = self.scan;
        if !self.roots.contains(&definition) || !scan.source.items[definition].template.is_empty() {
            return;
        }
        for (index, parameter) in function.parameters.iter().enumerate() {
            if let Some(range) = scan.syntax[place].defaults[index].clone() {
                let role = Role::DefaultArgument(self.slot(definition), index);
                self.value(place, definition, role, &parameter.ty, &parameter.dimensions);
                self.put(format_args!(" ="));
                self.copy_code(place, range);
                self.put(format_args!("; }}"));
            }
        }
    }

    /// dxc makes one type of structs with the same name and members, whatever their namespaces.
    /// Returns the index of the token after the name.
    fn unique_struct_name(&mut self, id: ItemId) -> usize {
        let (item, name) = (&self.scan.source.items[id], self.scan.syntax[id].name);
        let (unique, keyword) = (
            format!("spx_{}", item.qualified_name().replace("::", "_")),
            self.scan.tokens.before(name),
        );
        self.put(format_args!(" {unique}; typedef {unique} {}; {keyword} {unique}", item.name));
        name + 1
    }

    /// A template's default arguments depend on its instance. Returns the calls by which its body
    /// makes dxc instantiate their wrappers too.
    fn instance_defaults(&mut self, id: ItemId, function: &Function) -> String {
        let (item, syntax) = (&self.scan.source.items[id], &self.scan.syntax[id]);
        let mut calls = String::new();
        if item.template.is_empty()
            || item.scope != syntax.lexical_scope
            || self.options.fold_constants
        {
            return calls;
        }
        for (index, (parameter, range)) in
            function.parameters.iter().zip(&syntax.defaults).enumerate()
        {
            let Some(range) = range.clone() else { continue };
            let marker = Role::DefaultArgument(self.slot(id), index).marker();
            let _ = write!(
                calls,
                " {}{}();",
                self.open_wrapper(id, id, &[]),
                self.scan.own_arguments(id)
            );
            self.template_arguments(id);
            self.put(format_args!(
                "bool {marker}; {} {RESULT}{} =",
                parameter.ty, parameter.dimensions
            ));
            self.copy_code(id, range);
            self.put(format_args!("; }}"));
        }
        calls
    }

    fn layout(&mut self, id: ItemId) {
        let (item, syntax) = (&self.scan.source.items[id], &self.scan.syntax[id]);
        if item.template.is_empty() && !syntax.is_specialised_struct {
            let role = Role::Layout(self.slot(id));
            self.value(id, id, role, &syntax.path, "");
            self.put(format_args!("; }}"));
        } else if let requests @ [_, ..] = &self.requests(id)[..] {
            let names: Vec<&str> =
                item.template.iter().map(|parameter| parameter.name.as_str()).collect();
            let role = Role::Layout(self.slot(id));
            self.open_wrapper(id, id, requests);
            self.put(format_args!(
                "bool {}; {}<{}> {RESULT};",
                role.marker(),
                item.name,
                names.join(", ")
            ));
            self.template_arguments(id);
            self.put(format_args!(" }}"));
            self.plan.wanted.push(role);
        }
    }

    fn global(&mut self, id: ItemId, global: &Global) {
        let scan = self.scan;
        let (item, syntax) = (&scan.source.items[id], &scan.syntax[id]);
        if !item.template.is_empty() || syntax.is_specialised_struct {
            return;
        }
        if matches!(global.storage, Storage::Const | Storage::Static) {
            let path: Vec<&str> = item.scope[syntax.lexical_scope.len()..]
                .iter()
                .chain([&item.name])
                .map(String::as_str)
                .collect();
            let mut names =
                vec![path.join("::") + &"[0]".repeat(global.dimensions.matches('[').count())];
            if scan.twinned.contains(&item.name) && !self.options.fold_constants {
                self.enter(id);
                self.put(format_args!("static {} {}{TWIN_SUFFIX};", global.ty, item.name));
                names.push(format!("{}{TWIN_SUFFIX}", item.name));
            }
            // dxc folds an initialiser but not an assignment, which a `const` typedef rules out.
            let declaration =
                if self.options.fold_constants { String::new() } else { format!("{RESULT}; ") };
            for name in names {
                let marker = Role::Reference(self.slot(id)).marker();
                self.open_wrapper(id, id, &[""]);
                self.put(format_args!(
                    "bool {marker}; {} {declaration}{RESULT} = {name}; }}",
                    global.ty
                ));
            }
        }
        if self.roots.contains(&id) {
            let role = Role::Initialiser(self.slot(id));
            self.value(id, id, role, &global.ty, &global.dimensions);
            if global.storage == Storage::Enumerator {
                self.put(format_args!(" = (int){}", syntax.path));
            } else if global.has_initialiser {
                self.put(format_args!(" ="));
                self.copy_code(id, syntax.body.clone());
            }
            self.put(format_args!("; }}"));
        }
    }
}
