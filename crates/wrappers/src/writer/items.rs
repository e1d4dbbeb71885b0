//! What a shard holds for each kind of item: its marked code, and the wrappers that make dxc keep it.

use model::shard::{RESULT, Role, TYPE_ARGUMENT, VALUE_ARGUMENT};
use model::source::{Function, Global, ItemId, Storage, qualified};

use super::Writer;
use crate::constants::{Rewrites, TWIN_SUFFIX};
use crate::shard::Unit;

impl<'w> Writer<'w, '_> {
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
    pub(super) fn function(&mut self, id: ItemId, function: &Function) -> usize {
        let scan = self.scan;
        let (item, syntax, slot) = (&scan.source.items[id], &scan.syntax[id], self.slot(id));
        self.shard.plan.directions.insert(slot, function.directions());
        let requests = self.requests(id);
        // A plain function is compiled under a name of its own, so that no overload can make the
        // wrapper's call ambiguous. Callers still find the original, as a stub.
        let is_plain = item.owner.is_none()
            && item.scope == syntax.lexical_scope
            && syntax.template_head.is_empty();
        let keeps_body = scan.keeps_body(id, self.roots);
        let mut callee = match function.has_self {
            true => format!("spx_self.{}", item.name),
            false => qualified(&item.scope[syntax.lexical_scope.len()..], &item.name),
        };
        let default_calls = self.instance_defaults(id, function);
        self.current = self.roots.contains(&id).then_some(id);
        if is_plain || !keeps_body {
            self.copy(syntax.head..syntax.body.start, &Rewrites::default());
            self.put(format_args!(" {{ bool {}; for (;;) {{}} }}", Role::Stub(slot).marker()));
        }
        if !keeps_body {
            return syntax.range.end;
        }
        let size = crate::kernels::numthreads(&scan.tokens, syntax);
        if size.is_some() {
            let marker = Role::Operation("numthreads".to_owned()).marker();
            self.put(format_args!(
                " void spx_size_{slot}(uint x, uint y, uint z) {{ bool {marker}; for (;;) {{}} }}"
            ));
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
        // A kernel's size is the first thing in its body, where it is translated like any code.
        if let Some(size) = size {
            self.put(format_args!(" spx_size_{slot}"));
            self.copy_code(id, size.start + 1..size.end);
            self.put(";");
        }
        match function.is_extern {
            true => self.put(" for (;;) {} }"),
            false => self.copy_code(id, syntax.body.start + 1..syntax.body.end),
        }
        if !requests.is_empty() {
            self.shard.plan.wanted.push(Role::Definition(slot));
            // dxc would spend a fifth of its time on warning that the wrapper's arguments have no
            // values. A template or a method gets no pragma, since a rewrite may put it on one line.
            if is_plain {
                self.set_unset_warning(id, "ignored");
            }
            self.open_wrapper(id, id, &requests);
            self.call(id, function, &callee);
            if is_plain {
                self.set_unset_warning(id, "warning");
            }
        }
        syntax.range.end
    }

    fn set_unset_warning(&mut self, id: ItemId, level: &str) {
        self.enter(id);
        self.put(format_args!("#pragma dxc diagnostic {level} \"-Wuninitialized\""));
        self.enter(id);
    }

    fn renamed_head(&mut self, id: ItemId, name: &str) {
        let syntax = &self.scan.syntax[id];
        self.copy(syntax.head..syntax.name, &Rewrites::default());
        self.put(format_args!(" {name}"));
        self.copy(syntax.name + 1..syntax.body.start, &Rewrites::default());
    }

    /// Declares the locals from which each instance's template arguments can be read.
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

    /// Opens a wrapper that leaves a value in its result. `place` is the item in whose scope the text is valid.
    fn value(&mut self, place: ItemId, owner: ItemId, role: Role, ty: &str, dimensions: &str) {
        self.open_wrapper(place, owner, &[""]);
        self.put(format_args!("bool {}; {ty} {RESULT}{dimensions}", role.marker()));
        self.shard.plan.wanted.extend(self.roots.contains(&owner).then_some(role));
    }

    pub(super) fn default_arguments(
        &mut self,
        place: ItemId,
        definition: ItemId,
        function: &Function,
    ) {
        let scan = self.scan;
        if !self.roots.contains(&definition) || !scan.source.items[definition].template.is_empty() {
            return;
        }
        for (index, parameter) in function.parameters.iter().enumerate() {
            if let Some(range) = scan.syntax[place].defaults[index].clone() {
                let role = Role::DefaultArgument(self.slot(definition), index);
                self.value(place, definition, role, &parameter.ty, &parameter.dimensions);
                self.put(" =");
                self.copy_code(place, range);
                self.put("; }");
            }
        }
    }

    /// Gives a struct a unique name, since dxc makes one type of structs with the same name and members,
    /// whatever their namespaces. Returns the index of the token after the name.
    pub(super) fn unique_struct_name(&mut self, id: ItemId) -> usize {
        let (item, name) = (&self.scan.source.items[id], self.scan.syntax[id].name);
        let (unique, keyword) = (
            format!("spx_{}", item.qualified_name().replace("::", "_")),
            self.scan.tokens.before(name),
        );
        self.put(format_args!(" {unique}; using {} = {unique}; {keyword} {unique}", item.name));
        name + 1
    }

    /// Writes wrappers for a template's default arguments, which depend on its instance. Returns the
    /// calls by which the template's body makes dxc instantiate them too.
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
            let wrapper = self.open_wrapper(id, id, &[]);
            calls += &format!(" {wrapper}{}();", self.scan.own_arguments(id));
            self.template_arguments(id);
            self.put(format_args!(
                "bool {marker}; {} {RESULT}{} =",
                parameter.ty, parameter.dimensions
            ));
            self.copy_code(id, range);
            self.put("; }");
        }
        calls
    }

    pub(super) fn layout(&mut self, id: ItemId) {
        let (item, syntax) = (&self.scan.source.items[id], &self.scan.syntax[id]);
        if item.template.is_empty() && !syntax.is_specialised_struct {
            let role = Role::Layout(self.slot(id));
            self.value(id, id, role, &syntax.path, "");
            self.put("; }");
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
            self.put(" }");
            self.shard.plan.wanted.push(role);
        }
    }

    pub(super) fn global(&mut self, id: ItemId, global: &Global) {
        let scan = self.scan;
        let (item, syntax) = (&scan.source.items[id], &scan.syntax[id]);
        if !item.template.is_empty() || syntax.is_specialised_struct {
            return;
        }
        if scan.source.is_compiled_global(id) && global.storage != Storage::Enumerator {
            let path = qualified(&item.scope[syntax.lexical_scope.len()..], &item.name);
            let mut names = vec![path + &"[0]".repeat(global.dimensions.matches('[').count())];
            if scan.twinned.contains(&item.name) && !self.options.fold_constants {
                self.enter(id);
                self.put(format_args!("static {} {}{TWIN_SUFFIX};", global.ty, item.name));
                names.push(format!("{}{TWIN_SUFFIX}", item.name));
            }
            for name in names {
                let marker = Role::Reference(self.slot(id)).marker();
                self.open_wrapper(id, id, &[""]);
                // dxc folds a plain initialiser, but not an assignment. Where a `const` typedef
                // rules that out, a side effect does as well.
                let read = match self.options.fold_constants {
                    true => format!("= ({marker} = true, {name})"),
                    false => format!("; {RESULT} = {name}"),
                };
                self.put(format_args!("bool {marker}; {} {RESULT}{read}; }}", global.ty));
            }
        }
        if self.roots.contains(&id) {
            let role = Role::Initialiser(self.slot(id));
            self.value(id, id, role, &global.ty, &global.dimensions);
            self.note_constant(RESULT);
            if global.storage == Storage::Enumerator {
                self.put(format_args!(" = (int){}", syntax.path));
            } else if global.has_initialiser {
                self.put(" =");
                self.copy_code(id, syntax.body.clone());
            }
            self.put("; }");
        }
    }
}
