//! Seeded random HLSL, and the shrinking of a sample that fails.
//!
//! A [`Sample`] is a few functions with the structs, statics and macros that they use. Its names end in
//! a number, so that any samples can share a library. Every sample is valid HLSL whose result Direct3D
//! and each target define, so a difference between the two is a fault.

mod generate;
mod shrink;
mod text;
mod types;

pub use shrink::shrink;

use text::{Edits, Node};

pub struct Sample {
    root: Node,
    functions: usize,
}

impl Sample {
    pub fn functions(&self) -> usize {
        self.functions
    }

    pub fn hlsl(&self) -> String {
        self.root.render(&Edits::new())
    }
}

pub const KERNEL: &str = "kernel";

/// Stands at the end of each of a sample's global names, until the sample gets its number.
const NUMBER: char = '$';

/// The resources that all samples of a library share, since a shader may bind only a few.
const RESOURCES: &str = "Texture2D picture; Texture2D<int4> counts; Texture2D<uint4> masks; SamplerState blending;\nfloat shift;\n";

/// Makes one library of the samples' texts, numbered from 0.
pub fn library(samples: &[String]) -> String {
    let mut library = RESOURCES.to_owned();
    for (number, sample) in samples.iter().enumerate() {
        library += &sample.replace(NUMBER, &format!("_{number}"));
    }
    library
}

/// Returns the number of the sample to which a function of such a library belongs.
pub fn sample_of(function: &str) -> Option<usize> {
    function.rsplit_once('_')?.1.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_the_sample() {
        assert_eq!(Sample::new(7).hlsl(), Sample::new(7).hlsl());
        assert_ne!(Sample::new(7).hlsl(), Sample::new(8).hlsl());
    }

    #[test]
    fn samples_cover_the_language() {
        let samples: Vec<String> = (0..300).map(|seed| Sample::new(seed).hlsl()).collect();
        let text = library(&samples);
        let wanted = "bool2x3 int4x1 uint3 half2 float1 struct static inout out [branch] [flatten] [unroll] \
            [loop] switch do while continue ++ <<= ._m ._1 mul( select( #ifndef sqrt( f32tof16( uniform .Load( .SampleLevel( // /* ][";
        for piece in wanted.split_whitespace() {
            assert!(text.contains(piece), "no sample has {piece}");
        }
    }

    #[test]
    fn kernels_cover_the_kinds_of_memory() {
        let text = library(&Vec::from_iter((0..400).map(|seed| Sample::kernel(seed).hlsl())));
        let wanted = "RWStructuredBuffer<S groupshared Barrier .Append( .Load< .Store< RWBuffer RWTexture2D \
            InterlockedMin( .InterlockedMax( InterlockedCompareExchange( return;";
        for piece in wanted.split_whitespace() {
            assert!(text.contains(piece), "no kernel has {piece}");
        }
    }

    #[test]
    fn shrinking_keeps_the_cause_and_little_else() {
        let is_long_with_cause = |sample: &Sample| {
            let text = sample.hlsl();
            text.contains("<<=") && text.lines().count() > 30
        };
        let sample = (0..).map(Sample::new).find(is_long_with_cause).unwrap();
        let fails =
            |texts: &[String]| Ok::<_, ()>(texts.iter().map(|t| t.contains("<<=")).collect());
        let shrunk = shrink(&sample, fails).unwrap();
        assert!(shrunk.contains("<<=") && shrunk.lines().count() < 20, "{shrunk}");
    }
}
