//! From the tokens of a type to its [`Shape`].

use std::ops::Range;

use model::Scalar;
use model::memory::{Field, Matrix, NumberType, Precision, Shape};
use model::source::{ItemId, Parameter};

use super::{Declares, Meaning, Resolver, Site, TemplateValue, Typed};
use crate::heads::{Declarator, Head, QUALIFIERS};
use crate::typed::Type;

const FLOAT: NumberType = NumberType { scalar: Scalar::Float, precision: Precision::Single };
const ENUM: Shape = Shape::Vector(NumberType { scalar: Scalar::Int, ..FLOAT }, 1);

impl Resolver<'_, '_> {
    /// The type of a declarator, with its array lengths.
    pub(super) fn declared(&self, typed: &Typed, site: Site) -> Shape {
        if typed.declares == Declares::Enum {
            return ENUM;
        }
        let (tokens, mut lengths) = (self.tokens, Vec::new());
        let mut open = typed.declarator.start + 1;
        while tokens.text(open) == "[" {
            lengths.push(self.length(open + 1..tokens.partner(open), site));
            open = tokens.skip(open);
        }
        let element = self.specified(typed.specifiers.clone(), site);
        lengths.into_iter().rfold(element, |inner, length| Shape::Array(Box::new(inner), length))
    }

    fn specified(&self, range: Range<usize>, site: Site) -> Shape {
        let tokens = self.tokens;
        let is_noise = |&index: &usize| match tokens.text(index) {
            "struct" | "class" | "enum" | "unorm" | "snorm" | "typename" => true,
            word => QUALIFIERS.contains(&word),
        };
        let Some(start) = range.clone().find(|index| !is_noise(index)) else {
            return Shape::Unknown;
        };
        let open = tokens.find(range.clone(), &["{"]);
        let mut shape = match open < range.end {
            true => self.defined_at(open, site),
            false => self.named(start..range.end, site),
        };
        if let Shape::Matrix(matrix) = &mut shape {
            let stated = tokens.find(range.start..start, &["row_major", "column_major"]);
            let stated = (stated < start).then(|| tokens.text(stated) == "row_major");
            // dxc applies the pragma as it reads a declaration, when a template's `T` is no matrix yet.
            let packing = tokens.all[start].packs_by_rows;
            let packing = packing.filter(|_| site.argument(tokens.text(start)).is_none());
            matrix.is_row_major = stated.or(matrix.is_row_major).or(packing);
        }
        shape
    }

    /// The struct or enum whose body opens at that token, as in `struct { float a; } pair;`.
    fn defined_at(&self, open: usize, site: Site) -> Shape {
        match self.parsed.syntax.iter().position(|syntax| syntax.body.start == open) {
            Some(id) => self.structure(id, &[], site),
            None => ENUM,
        }
    }

    /// The type whose name starts the range.
    fn named(&self, range: Range<usize>, site: Site) -> Shape {
        let (tokens, word) = (self.tokens, self.tokens.text(range.start));
        if let Some(TemplateValue::Type(shape)) = site.argument(word) {
            return shape.clone();
        }
        let found = self.look_up(range.start, site);
        let after = found.map_or(range.start + 1, |(_, after)| after);
        let arguments = self.template_arguments(after..range.end);
        let first = || arguments.first().map(|range| self.specified(range.clone(), site));
        let size = |index: usize| match arguments.get(index) {
            Some(range) => self.length(range.clone(), site)?.try_into().ok(),
            None => Some(4),
        };
        let shape = match (found, word) {
            _ if tokens.find(range.clone(), &["["]) < range.end && arguments.is_empty() => None,
            (Some((Meaning::Typed(typed), _)), _) => {
                Some(self.declared(typed, self.entering(site, &typed.scope)))
            }
            (Some((Meaning::Item(id), _)), _) => Some(self.structure(id, &arguments, site)),
            (None, "ConstantBuffer") => first(),
            (None, "vector" | "matrix") => match (first().unwrap_or(Shape::Vector(FLOAT, 1)), word)
            {
                (Shape::Vector(number, 1), "vector") => size(1).map(|it| Shape::Vector(number, it)),
                (Shape::Vector(number, 1), _) => size(1).zip(size(2)).map(|(rows, columns)| {
                    Shape::Matrix(Matrix { number, rows, columns, is_row_major: None })
                }),
                _ => None,
            },
            (None, "unsigned") if after < range.end => {
                built_in(&format!("u{}", tokens.text(after)))
            }
            (None, _) if is_resource(word) => {
                Some(Shape::Resource(first().map(unqualified).map(Box::new)))
            }
            (None, _) => built_in(word),
        };
        shape.unwrap_or(Shape::Unknown)
    }

    /// The tokens of each argument, if the range starts with a `<`.
    fn template_arguments(&self, range: Range<usize>) -> Vec<Range<usize>> {
        if self.tokens.text(range.start) != "<" {
            return Vec::new();
        }
        self.tokens
            .split_types(range.start + 1..self.tokens.skip_angles(range.start, range.end) - 1)
    }

    pub(super) fn structure(&self, id: ItemId, given: &[Range<usize>], site: Site) -> Shape {
        let (item, syntax) = (&self.parsed.items[id], &self.parsed.syntax[id]);
        let is_specialised = syntax.is_specialised_struct && !syntax.template_head.is_empty();
        if !item.is_struct() || is_specialised {
            return Shape::Unknown;
        }
        let own = &item.template[item.owner.map_or(0, |it| self.parsed.items[it].template.len())..];
        let head =
            self.template_arguments(syntax.template_head.start + 1..syntax.template_head.end);
        let inside = self.entering(site, &item.scope);
        let mut arguments = inside.arguments.to_vec();
        for (index, parameter) in own.iter().enumerate() {
            let default =
                head.get(index).map(|it| self.tokens.find(it.clone(), &["="]) + 1..it.end);
            let range = given.get(index).cloned().or(default).unwrap_or_default();
            let argument = match parameter.is_type.then(|| self.specified(range.clone(), site)) {
                Some(shape) => TemplateValue::Type(unqualified(shape)),
                None => TemplateValue::Number(self.value(range, site)),
            };
            arguments.insert(0, (parameter.name.clone(), argument));
        }
        let site = Site { arguments: &arguments, ..inside };

        let colon = self.tokens.find(syntax.head..syntax.body.start, &[":"]);
        let base = |range| Field { name: None, shape: self.specified(range, site), bits: None };
        let bases = self.tokens.split_types(colon + 1..syntax.body.start).into_iter().map(base);
        let members = self.members.get(&id).into_iter().flatten().map(|typed| {
            let Range { start: name, end } = typed.declarator;
            let has_colon = self.tokens.text(name + 1) == ":";
            Field {
                name: Some(self.tokens.text(name).to_owned()),
                shape: self.declared(typed, site),
                bits: has_colon.then(|| self.length(name + 2..end, site)).flatten(),
            }
        });
        Shape::Struct(item.qualified_name(), bases.chain(members).collect())
    }

    /// The type of each of a function's parameters, however it is spelled.
    pub(crate) fn parameter_types(&self, id: ItemId) -> Option<Vec<(Shape, Option<String>)>> {
        let (tokens, item, syntax) = (self.tokens, &self.parsed.items[id], &self.parsed.syntax[id]);
        let open = Head::read(tokens, syntax.name..syntax.range.end)?.end;
        let (mut next, close, site) = (open + 1, tokens.partner(open), self.site());
        let read = |parameter: &Parameter| {
            let head = Head::read(tokens, tokens.skip_squares(next)..close)?;
            next = Declarator::read(tokens, head.end - 1, close).end + 1;
            let specifiers = head.start..head.end - usize::from(!parameter.name.is_empty());
            let (declarator, scope) = (head.end - 1..next, item.scope.clone());
            let typed = Typed { declares: Declares::Typedef, specifiers, declarator, scope };
            let shape = match self.declared(&typed, site) {
                // A bare `Texture2D` is a `Texture2D<float4>`.
                Shape::Resource(None) => Shape::Resource(Some(Shape::Vector(FLOAT, 4).into())),
                other => unqualified(other),
            };
            Some((shape, self.family(typed.specifiers, site)))
        };
        item.signature()?.parameters.iter().map(read).collect()
    }

    /// What sets a type apart from others of the same shape: `half`, an enum, or a kind of resource.
    fn family(&self, range: Range<usize>, site: Site) -> Option<String> {
        self.tokens.words(range).find_map(|(index, word)| match self.look_up(index, site) {
            Some((Meaning::Typed(typed), _)) if typed.declares == Declares::Typedef => {
                self.family(typed.specifiers.clone(), self.entering(site, &typed.scope))
            }
            Some((Meaning::Typed(_), _)) => Some(word.to_owned()),
            _ if word.starts_with("half") => Some("half".to_owned()),
            _ => is_resource(word).then(|| word.replace("SamplerState", "sampler")),
        })
    }
}

/// Drops a matrix's order, which a template's instance does not remember of its argument. So the
/// matrices of a `StructuredBuffer<row_major float2x3>` lie by columns in the DXIL.
fn unqualified(shape: Shape) -> Shape {
    match shape {
        Shape::Matrix(matrix) => Shape::Matrix(Matrix { is_row_major: None, ..matrix }),
        other => other,
    }
}

fn is_resource(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.contains("texture")
        || word.starts_with("sampler")
        || word.ends_with("buffer")
        || word == "raytracingaccelerationstructure"
}

/// The scalar, vector or matrix that a word such as `half3x2` names.
fn built_in(word: &str) -> Option<Shape> {
    let ty = Type::built_in(if word == "unsigned" { "uint" } else { word })?;
    let scalar = ty.scalar()?;
    let precision = match scalar.to_string().as_str() {
        "float16_t" | "int16_t" | "uint16_t" => return None,
        "double" | "float64_t" | "int64_t" | "uint64_t" => Precision::Double,
        _ if scalar.is_narrow() => Precision::Minimal,
        _ => Precision::Single,
    };
    let number = NumberType { scalar: scalar.class, precision };
    Some(match ty {
        Type::Matrix { rows, columns, .. } => {
            Shape::Matrix(Matrix { number, rows, columns, is_row_major: None })
        }
        Type::Vector(_, width) => Shape::Vector(number, width),
        _ => Shape::Vector(number, 1),
    })
}
