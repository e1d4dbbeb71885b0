//! The value of one expression, in a browser.

use std::collections::BTreeMap;

use regex_lite::Regex;
use runners::gpu::{Bound, Gpu, INPUT, Sampler};
use runners::texture::{Shape, Texel, Texture};
use runners::{Compiled, Gl, PRECISION};

/// A `float`, `vec2`, `vec3` or `vec4` to compute in a fragment shader.
///
/// The uniform `shaderport_zero` is 0.0: adding it keeps the compiler from folding an argument.
/// A sampler uniform whose name starts with `ramp` has the ramp that [`texture`] describes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expression<'a> {
    /// This text stands before the library.
    pub defines: &'a str,
    /// These statements run before the expression.
    pub setup: &'a str,
    pub glsl: &'a str,
}

pub trait EvaluateGlsl {
    /// Evaluates several expressions in one shader, which has the first one's `defines`. It first sets
    /// uniforms by name, as a consumer does. A matrix is given by columns.
    fn evaluate_each(
        &mut self,
        library: &str,
        expressions: &[Expression<'_>],
        uniforms: &BTreeMap<String, Vec<f32>>,
    ) -> Compiled<Vec<[f32; 4]>>;

    /// Returns the expression's value, padded with zeros. Where it discards, every component is zero.
    fn evaluate(&mut self, library: &str, expression: Expression<'_>) -> Compiled<[f32; 4]> {
        Ok(self.evaluate_each(library, &[expression], &BTreeMap::new())?.map(|values| values[0]))
    }
}

impl EvaluateGlsl for Gl {
    fn evaluate_each(
        &mut self,
        library: &str,
        expressions: &[Expression<'_>],
        uniforms: &BTreeMap<String, Vec<f32>>,
    ) -> Compiled<Vec<[f32; 4]>> {
        let defines = expressions.first().map_or("", |first| first.defines);
        let mut source = format!(
            "{PRECISION}\
             uniform float shaderport_zero;
             uniform int shaderport_chosen;
             out uvec4 shaderport_result;
             void shaderport_put(vec4 v) {{ shaderport_result = floatBitsToUint(v); }}
             void shaderport_put(vec3 v) {{ shaderport_put(vec4(v, 0.0)); }}
             void shaderport_put(vec2 v) {{ shaderport_put(vec4(v, 0.0, 0.0)); }}
             void shaderport_put(float v) {{ shaderport_put(vec4(v, 0.0, 0.0, 0.0)); }}
             {defines}\n#line 1\n{library}\n#line 1\nvoid main() {{ "
        );
        for (number, Expression { setup, glsl, .. }) in expressions.iter().enumerate() {
            source += &format!(
                "if (shaderport_chosen == {number}) {{ {setup}\nshaderport_put({glsl}\n); }}\n"
            );
        }
        source += "}\n";
        if let Err(log) = self.load(&source)? {
            return Ok(Err(log));
        }
        let samplers = Regex::new(r"uniform (?:\w+p )?([iu]?sampler\w+) ([^;]+);").unwrap();
        for (_, [ty, names]) in samplers.captures_iter(&source).map(|found| found.extract()) {
            for name in names.split(", ").filter(|name| name.starts_with("ramp")) {
                self.set_texture(name, &texture(ty, true), Sampler::default())?;
            }
        }
        let widened = |numbers: &[f32]| numbers.iter().copied().map(f64::from).collect();
        let uniforms = uniforms.iter().map(|(name, numbers)| (name.clone(), widened(numbers)));
        self.set_uniforms(&Vec::from_iter(uniforms))?;
        let mut values = Vec::new();
        for number in 0..expressions.len() {
            self.set_uniforms(&[("shaderport_chosen".to_owned(), vec![number as f64])])?;
            values.push(floats(&self.run(&[0], 1)?));
        }
        Ok(Ok(values))
    }
}

pub trait EvaluateWgsl {
    /// Returns the value of a `vec4f` expression in a fragment shader, after the statements of `setup`.
    /// Where it discards, every component is zero.
    ///
    /// `shaderport_zero` is 0.0: adding it keeps the compiler from folding an argument.
    fn evaluate(
        &mut self,
        library: &str,
        setup: &str,
        expression: &str,
        bindings: &[Bound],
    ) -> Compiled<[f32; 4]>;
}

impl EvaluateWgsl for Gpu {
    fn evaluate(
        &mut self,
        library: &str,
        setup: &str,
        expression: &str,
        bindings: &[Bound],
    ) -> Compiled<[f32; 4]> {
        let source = format!(
            "{library}
             {INPUT} shaderport_input: array<f32>;
             @fragment fn shaderport_main() -> @location(0) vec4u {{
                 let shaderport_zero = shaderport_input[0];
                 {setup}
                 let shaderport_value: vec4f = {expression};
                 return bitcast<vec4u>(shaderport_value);
             }}"
        );
        if let Err(log) = self.load(&source, bindings)? {
            return Ok(Err(log));
        }
        Ok(Ok(floats(&self.run(&[0], 1)?)))
    }
}

fn floats(words: &[u32]) -> [f32; 4] {
    std::array::from_fn(|index| f32::from_bits(words[index]))
}

/// A texture for a type of either language: a ramp, or else what WebGL reads where nothing is bound.
///
/// A ramp has 8 by 4 texels (a cube: 8 by 8; a volume: 2 deep; an array: 3 layers) and three levels.
/// The texel at x, y, z of level l is (x, y, z, 10 + l), where z is the slice, layer or face. Its depth
/// is (x + l / 2) / 8. It is read with nearest filtering and repeating edges.
pub fn texture(ty: &str, is_ramp: bool) -> Texture {
    let ty = &ty.to_lowercase();
    let (shape, size) = match ty {
        _ if ty.contains("array") => (Shape::Layers, [8, 4, 3]),
        _ if ty.contains("3d") => (Shape::Volume, [8, 4, 2]),
        _ if ty.contains("cube") => (Shape::Cube, [8, 8, 6]),
        _ => (Shape::Flat, [8, 4, 1]),
    };
    let texel = match ty {
        _ if ty.contains("depth") || ty.contains("shadow") => Texel::Depth,
        _ if ty.contains("<i32>") || ty.starts_with("isampler") => Texel::Int,
        _ if ty.contains("<u32>") || ty.starts_with("usampler") => Texel::Uint,
        _ => Texel::Float,
    };
    let mut texture = Texture { shape, texel, is_line: false, size, levels: Vec::new() };
    for level in 0..3 {
        let ([width, height, slices], mut words) = (texture.size_at(level), Vec::new());
        for at in 0..width * height * slices {
            let ramp = [at % width, at / width % height, at / width / height, 10 + level];
            let numbers = if is_ramp { ramp } else { [0, 0, 0, 1] };
            match texel {
                Texel::Float => words.extend(numbers.map(|number| (number as f32).to_bits())),
                Texel::Int | Texel::Uint => words.extend(numbers),
                Texel::Depth => {
                    words.push(((numbers[0] as f32 + level as f32 / 2.0) / 8.0).to_bits())
                }
            }
        }
        texture.levels.push(words);
    }
    texture
}
