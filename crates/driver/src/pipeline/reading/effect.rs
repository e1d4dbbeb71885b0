//! Takes the techniques out of an effect's preprocessed text, and makes programs of them.

use anyhow::Result;
use model::Refusal;
use model::program::Program;

use super::{Reader, Reading};

/// What an `.fx` file asks for.
#[derive(Default)]
pub struct Techniques {
    pub programs: Vec<Program>,
    /// The passes that are left out, and what was assumed of the others.
    pub warnings: Vec<Refusal>,
}

impl Reader<'_> {
    pub(super) fn take_techniques(&self, reading: &mut Reading) -> Result<()> {
        let stem = self.package.manifest.entry.file_stem().unwrap_or_default().to_string_lossy();
        let places: Vec<_> = reading.lines().into_iter().map(|(at, _)| at).collect();
        let place = |line: u32| places.get(line as usize - 1).copied().unwrap_or_default();
        let placed = |refusal: Refusal| Refusal { at: place(refusal.at.line), ..refusal };
        let effect = containers::effect::parse(&reading.text, &stem)
            .map_err(|refusal| self.refuse(&reading.files, &placed(refusal)))?;
        let (mut programs, mut omitted) = (Vec::new(), effect.omitted);
        for program in effect.programs {
            match containers::unsupported_stage(&program) {
                Some(refusal) => omitted.push(refusal),
                None => {
                    let at = program.line.map(place).filter(|at| at.file == 0);
                    programs.push(Program { line: at.map(|at| at.line), ..program });
                }
            }
        }
        if let Some(refusal) = omitted.first().filter(|_| programs.is_empty()) {
            return Err(self.refuse(&reading.files, &placed(refusal.clone())));
        }
        let omitted = omitted.into_iter().map(containers::left_out);
        reading.techniques =
            Techniques { programs, warnings: omitted.chain(effect.notes).map(placed).collect() };
        reading.text = effect.hlsl;
        // The marked text serves only to keep the names of macros, so it is dropped if it cannot be parsed.
        let marked =
            reading.marked.take().and_then(|text| containers::effect::parse(&text, &stem).ok());
        reading.marked = marked.map(|effect| effect.hlsl);
        Ok(())
    }
}
