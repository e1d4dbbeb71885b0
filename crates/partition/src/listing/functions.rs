//! The registry's entry for each function.

use std::collections::HashMap;

use ir::{Argument, Function, FunctionId, Id, LocalId, Program, Type};
use model::RefusalKind;
use model::source::{self, Item, ItemId, Kind};
use names::spelling;
use registry::Status;

use super::{Lister, hlsl};

const NO_INSTANCE: &str =
    "it is a template with no instance; list one under `instances` or with --instance";
const NO_MEMORY: &str = "it takes a buffer or a writable texture, so it is written once for each \
    that a caller gives it, and none does";

impl Lister<'_> {
    /// Lists the functions in source order, each with its id if it is translated.
    pub(super) fn functions(&mut self) -> Vec<(Option<FunctionId>, registry::Function)> {
        let program = self.finished.program;
        let mut announcements: HashMap<ItemId, &Item> = HashMap::new();
        for item in &program.source.items {
            if let Kind::Prototype(_, Some(definition)) = item.kind {
                announcements.insert(definition, item);
            }
        }
        let mut found = Vec::new();
        for (item_id, item) in program.source.items.iter().enumerate() {
            let Some(declared) = item.function().filter(|_| !program.is_left_out(item_id)) else {
                continue;
            };
            let placed = program.declarations(item_id).filter(|id| self.part_of.contains_key(id));
            let mut ids = Vec::from_iter(placed.filter_map(Id::function).map(Some));
            if ids.is_empty() || program.refusals(item_id).next().is_some() {
                ids.push(None);
            }
            let commented = announcements
                .get(&item_id)
                .filter(|_| item.comments.above.is_empty())
                .unwrap_or(&item);
            for id in ids {
                let mut entry = self.function(item_id, declared, id);
                entry.comment.clone_from(&commented.comments.above);
                let why = if item.template.is_empty() { NO_MEMORY } else { NO_INSTANCE };
                entry.reason = id.is_none().then(|| self.reason(item_id, why));
                found.push((id, entry));
            }
        }
        found
    }

    fn function(
        &self,
        item_id: ItemId,
        declared: &source::Function,
        id: Option<FunctionId>,
    ) -> registry::Function {
        let (program, module) = (self.finished.program, &self.finished.program.module);
        let (item, code) = (program.item(item_id), id.map(|id| &module[id]));
        let arguments = id.map_or(&[][..], |id| program.origin(id).arguments());
        let resources =
            id.and_then(|id| program.host.resources.get(&id)).map_or(&[][..], Vec::as_slice);
        let instance = Instance { program, item, arguments, code, resources };

        let (inherited, own) =
            arguments.split_at(spelling::inherited(program, item_id).min(arguments.len()));
        let scope = item.scope.join("::") + &hlsl::arguments(program, inherited);
        let own_name =
            format!("{}{}{}", item.name, declared.specialisation, hlsl::arguments(program, own));
        let qualified =
            if scope.is_empty() { own_name.clone() } else { format!("{scope}::{own_name}") };
        let object = source::Parameter { name: "self".to_owned(), ty: scope, ..Default::default() };
        let all: Vec<&source::Parameter> =
            declared.has_self.then_some(&object).into_iter().chain(&declared.parameters).collect();
        let required =
            id.map_or(0, |id| all.len().saturating_sub(self.finished.shortened(id).len()));
        let struct_depth =
            std::iter::successors(item.owner, |&owner| program.item(owner).owner).count();
        registry::Function {
            condition: None,
            hlsl_name: item.qualified_name(),
            target_name: code.map(|code| code.name.clone()),
            signature: instance.signature(&qualified, declared),
            target_signature: code.map(|code| self.finished.target.signature(module, code)),
            part: self.part_name(id.map(Id::from), item.at.file),
            file: program.source.files[item.at.file].name.clone(),
            line: item.at.line,
            first_line: item.first_line,
            last_line: item.last_line,
            status: if id.is_some() { Status::Translated } else { Status::Skipped },
            reason: None,
            blocked_by: self.blocker(item_id).filter(|_| id.is_none()),
            comment: String::new(),
            namespace: item.scope[..item.scope.len().saturating_sub(struct_depth)].to_vec(),
            hlsl_call: if declared.has_self { own_name } else { qualified },
            has_self: declared.has_self,
            hlsl_return_type: instance
                .hlsl_type(&declared.return_type, code.map(|code| &code.result)),
            return_type: code.map(|code| module.spelled(&code.result)),
            parameters: (0..all.len())
                .map(|at| instance.parameter(at, all[at], at >= required))
                .collect(),
            short_forms: id.map(|id| self.short_forms(id)).unwrap_or_default(),
            callees: id.map(|id| self.callees(id)).unwrap_or_default(),
            effects: code.map(|code| code.effects).unwrap_or_default(),
            uniforms: id.map(|id| self.uniforms_of(id)).unwrap_or_default(),
            is_extern: declared.is_extern,
        }
    }

    fn short_forms(&self, id: FunctionId) -> Vec<registry::ShortForm> {
        let (program, target) = (self.finished.program, self.finished.target);
        let describe = |form: &Function| registry::ShortForm {
            target_name: form.name.clone(),
            target_signature: target.signature(&program.module, form),
        };
        // The consumer writes an extern function, so the output has no further form of it.
        let forms = if program.is_extern(id) { &[] } else { self.finished.shortened(id) };
        forms.iter().map(describe).collect()
    }

    fn uniforms_of(&self, id: FunctionId) -> Vec<String> {
        let indices = self.needs.get(&id.into()).into_iter().flatten();
        indices
            .map(|&index| self.finished.program.module[self.uniforms[index]].name.clone())
            .collect()
    }

    fn blocker(&self, id: ItemId) -> Option<registry::Blocker> {
        let program = self.finished.program;
        let RefusalKind::Uses(used) = program.refusals(id).next()?.kind else { return None };
        let item = program.item(used);
        let file = program.source.files[item.at.file].name.clone();
        Some(registry::Blocker { hlsl_name: item.qualified_name(), file, line: item.at.line })
    }

    fn callees(&self, id: FunctionId) -> Vec<String> {
        let (program, target) = (self.finished.program, self.finished.target);
        let mut callees = Vec::new();
        for callee in self.finished.uses(id).iter().filter_map(|used| used.function()) {
            if program.declared(callee).is_some() {
                callees.push(target.signature(&program.module, &program.module[callee]));
            }
        }
        callees.sort_unstable();
        callees
    }
}

/// A function with its template arguments, if it has any, and its code, if it is translated.
struct Instance<'i> {
    program: &'i Program<'i>,
    item: &'i Item,
    arguments: &'i [Argument],
    code: Option<&'i Function>,
    resources: &'i [(LocalId, String)],
}

impl Instance<'_> {
    fn filled_in(&self, text: &str) -> String {
        hlsl::filled_in(self.program, text, &self.item.template, self.arguments)
    }

    /// Spells a type for the registry. In a method a struct gets its full name, which is valid for any caller.
    fn hlsl_type(&self, written: &str, ty: Option<&Type>) -> String {
        match ty {
            Some(ty @ Type::Struct(_))
                if self.item.owner.is_some() && self.arguments.is_empty() =>
            {
                hlsl::element_type(self.program, ty)
            }
            _ => self.filled_in(written),
        }
    }

    fn signature(&self, name: &str, declared: &source::Function) -> String {
        let mut parameters = Vec::new();
        for parameter in &declared.parameters {
            let (ty, dimensions) =
                (self.filled_in(&parameter.ty), self.filled_in(&parameter.dimensions));
            let spelled =
                format!("{}{ty} {}{dimensions}", parameter.direction.prefix(), parameter.name);
            parameters.push(spelled.trim_end().to_owned());
        }
        format!("{} {name}({})", self.filled_in(&declared.return_type), parameters.join(", "))
    }

    fn parameter(
        &self,
        position: usize,
        declared: &source::Parameter,
        is_optional: bool,
    ) -> registry::Parameter {
        let (parameters, locals) =
            self.code.map(|code| (&code.parameters[..], &code.locals[..])).unwrap_or_default();
        let (mut kept, mut resources) = (None, Vec::new());
        for parameter in parameters.iter().filter(|parameter| parameter.position == position) {
            match self.resources.iter().find(|(local, _)| *local == parameter.local) {
                Some((local, members)) => resources.push(registry::HeldResource {
                    hlsl_path: members.clone(),
                    target_name: locals[*local].name.clone(),
                    ty: self.program.module.spelled(&locals[*local].ty),
                }),
                None => kept = Some(parameter),
            }
        }
        let local = kept.map(|kept| &locals[kept.local]);
        registry::Parameter {
            hlsl_name: declared.name.clone(),
            hlsl_type: self.hlsl_type(&declared.ty, local.map(|local| &local.ty)),
            hlsl_enum: self.program.source.enums.named(&self.item.scope, &declared.ty).cloned(),
            hlsl_dimensions: self.filled_in(&declared.dimensions),
            direction: kept.map_or(declared.direction, |kept| kept.direction),
            target_name: local.map(|local| local.name.clone()),
            ty: local.map(|local| self.program.module.spelled(&local.ty)),
            default: declared.default.clone().filter(|_| is_optional),
            resources,
        }
    }
}
