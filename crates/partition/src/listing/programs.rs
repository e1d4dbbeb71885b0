//! The registry's entry for each program.

use ir::{EntryPoint, PortRole};
use model::program::{self, Stage};
use registry::{Port, Program, Read, ShaderFile, StageShader, Status};

use super::Lister;
use crate::programs::{LinkedStages, ProgramFailure, ProgramOutcome};

impl Lister<'_> {
    pub(super) fn programs(
        &self,
        parts: &[registry::Part],
        shaders: &[ShaderFile],
        uniforms: &[registry::Uniform],
    ) -> Vec<Program> {
        let finished = self.finished;
        let mut shaders = shaders.iter();
        let all = finished.options.programs.iter().zip(&finished.programs.outcomes);
        all.map(|(wanted, outcome)| {
            let mut listed = self.skipped(wanted, outcome);
            // An effect's property has its uniform's initialiser, such as `radians(45)`, as its default.
            for property in listed.properties.iter_mut().filter(|it| it.default.is_empty()) {
                let uniform = uniforms.iter().find(|it| it.hlsl_name == property.name);
                property.default = uniform.and_then(|it| it.default.clone()).unwrap_or_default();
            }
            if let Ok(stages) = &outcome.stages {
                let entries = stages.entries.map(|index| &finished.programs.entries[index]);
                let [vertex, pixel] =
                    entries.map(|entry| self.shader(entry, parts, shaders.next()));
                (listed.status, listed.vertex, listed.pixel) = (Status::Translated, vertex, pixel);
                self.add_interface(&mut listed, stages, entries);
            }
            listed
        })
        .collect()
    }

    /// What is known of a program whether or not it is translated.
    fn skipped(&self, wanted: &program::Program, outcome: &ProgramOutcome) -> Program {
        let program = self.finished.program;
        let named =
            |name: &String| StageShader { hlsl_name: name.clone(), ..StageShader::default() };
        let reason = |failure: &ProgramFailure| match failure {
            ProgramFailure::Refused(_, refusal) => refusal.message.clone(),
            ProgramFailure::Lacks(item) => {
                let cause = program.refusals(*item).next().map(|cause| format!(": {cause}"));
                let name = program.item(*item).qualified_name();
                format!("`{name}` is not translated{}", cause.unwrap_or_default())
            }
        };
        Program {
            name: wanted.name.clone(),
            part: self.part_name(None, program.item(outcome.items[1]).at.file),
            status: Status::Skipped,
            reason: outcome.stages.as_ref().err().map(reason),
            vertex: named(&wanted.vertex),
            pixel: named(&wanted.pixel),
            conventions: wanted.conventions,
            attributes: Vec::new(),
            varyings: Vec::new(),
            outputs: Vec::new(),
            resources: Vec::new(),
            target_height: None,
            properties: wanted.properties.clone(),
            state: wanted.state.clone(),
            variant: None,
        }
    }

    fn shader(
        &self,
        entry: &EntryPoint,
        parts: &[registry::Part],
        own: Option<&ShaderFile>,
    ) -> StageShader {
        let part = &parts[self.part_of[&entry.callee.into()]];
        StageShader {
            hlsl_name: self.finished.program.describe(entry.callee),
            entry_point: Some(entry.code.name.clone()),
            file: Some(own.map_or(&part.file, |own| &own.file).clone()),
            sha256: own.map(|own| registry::sha256(&own.text)),
        }
    }

    fn add_interface(
        &self,
        listed: &mut Program,
        stages: &LinkedStages,
        [vertex, pixel]: [&EntryPoint; 2],
    ) {
        let module = &self.finished.program.module;
        let describe = |port: &ir::Port, hlsl_name: Option<&str>| {
            let (location, flat) = match port.role {
                PortRole::Attribute(location) | PortRole::Target(location) => {
                    (Some(location), false)
                }
                PortRole::Varying(location, how) => (Some(location), how.nointerpolation),
                PortRole::Depth | PortRole::Coverage => (None, false),
                PortRole::Position
                | PortRole::PointSize
                | PortRole::VertexId
                | PortRole::InstanceId
                | PortRole::IsFrontFace
                | PortRole::SampleIndex => return None,
            };
            Some(Port {
                hlsl_name: hlsl_name.unwrap_or_default().to_owned(),
                target_name: port.name.clone(),
                semantic: port.semantic.to_string(),
                location,
                ty: module.spelled(&port.ty),
                flat,
                condition: None,
            })
        };
        let [first, second] = &stages.wired;
        let attribute = |port| describe(port, first.input_path(port));
        listed.attributes = vertex.inputs.iter().filter_map(attribute).collect();
        let varying =
            |port| describe(port, second.input_path(port)).filter(|it| it.location.is_some());
        listed.varyings = pixel.inputs.iter().filter_map(varying).collect();
        let outputs = pixel.outputs.iter().zip(&second.outputs);
        listed.outputs =
            outputs.filter_map(|(port, (own, _))| describe(port, Some(&own.value.path))).collect();
        let files = self.finished.target.stage_files();
        listed.target_height =
            files.and_then(|files| files.target_height(pixel)).map(str::to_owned);
        for (index, &uniform) in self.uniforms.iter().enumerate() {
            let reads = |entry: &&EntryPoint| self.needs[&entry.callee.into()].contains(&index);
            let stages: Vec<Stage> =
                [vertex, pixel].into_iter().filter(reads).map(|it| it.stage).collect();
            if !stages.is_empty() {
                listed.resources.push(Read { target_name: module[uniform].name.clone(), stages });
            }
        }
    }
}
