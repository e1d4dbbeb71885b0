//! HLSL's types, as dxc's dump spells them and as a shard can.

use std::fmt;

use model::Direction;
use model::Scalar::{Bool, Float, Int, Uint};

/// One of HLSL's scalar types. `half` and `float` choose different overloads, but are one class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scalar {
    name: &'static str,
    pub class: model::Scalar,
}

impl Scalar {
    pub const BOOL: Scalar = Scalar { name: "bool", class: Bool };
    pub const INT: Scalar = Scalar { name: "int", class: Int };
    pub const UINT: Scalar = Scalar { name: "uint", class: Uint };
    pub const FLOAT: Scalar = Scalar { name: "float", class: Float };

    fn named(name: &str) -> Option<Scalar> {
        const OTHERS: [(&str, model::Scalar); 15] = [
            ("literal int", Int),
            ("literal float", Float),
            ("half", Float),
            ("min16float", Float),
            ("min10float", Float),
            ("min16int", Int),
            ("min12int", Int),
            ("min16uint", Uint),
            ("double", Float),
            ("float64_t", Float),
            ("float16_t", Float),
            ("int64_t", Int),
            ("int16_t", Int),
            ("uint64_t", Uint),
            ("uint16_t", Uint),
        ];
        match name {
            "bool" => Some(Scalar::BOOL),
            "int" | "int32_t" => Some(Scalar::INT),
            "float" | "float32_t" => Some(Scalar::FLOAT),
            "uint" | "unsigned int" | "dword" | "uint32_t" => Some(Scalar::UINT),
            "unsigned long" | "uint8_t4_packed" | "int8_t4_packed" => Some(Scalar::UINT),
            "long" | "long long" => Scalar::named("int64_t"),
            "unsigned long long" => Scalar::named("uint64_t"),
            _ => {
                let (name, class) = OTHERS.into_iter().find(|&(other, _)| other == name)?;
                Some(Scalar { name, class })
            }
        }
    }

    /// Whether this is the type of a number without a suffix, which is 64 bits wide until it is converted.
    pub fn is_literal(self) -> bool {
        self.name.starts_with("literal")
    }

    /// Whether this is a type of minimum precision, such as `min16float`.
    pub fn is_narrow(self) -> bool {
        self.name.starts_with("min")
    }
}

/// A literal type has no name in HLSL, and is spelled as its class.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_literal() { self.class.name() } else { self.name })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type<'t> {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    Array(Box<Type<'t>>, u32),
    Struct {
        name: String,
        declaration: usize,
    },
    Enum {
        name: String,
        declaration: usize,
    },
    /// A texture, a sampler, a function, or a name that could not be looked up.
    Other(&'t str),
}

impl<'t> Type<'t> {
    /// The scalar, vector or matrix type that a word such as `half3` names.
    pub fn built_in(word: &str) -> Option<Type<'static>> {
        let size = |digit: u8| (b'1'..=b'4').contains(&digit).then(|| digit - b'0');
        let stem = |suffix: usize| Scalar::named(word.get(..word.len() - suffix)?);
        match *word.as_bytes() {
            [.., rows, b'x', columns] => {
                Some(Type::Matrix { scalar: stem(3)?, rows: size(rows)?, columns: size(columns)? })
            }
            [.., width] if size(width).is_some() => Some(Type::Vector(stem(1)?, size(width)?)),
            _ => Scalar::named(word).map(Type::Scalar),
        }
    }

    /// Reads a type as the dump spells it. `declared` looks up a name that the library declares.
    pub(super) fn parse(text: &'t str, declared: &dyn Fn(&str) -> Option<Type<'t>>) -> Type<'t> {
        let text = unqualified(text);
        if text.ends_with(']')
            && let Some((element, lengths)) = split_outside_angles(text, '[')
        {
            // An array that is passed by reference is `float (&__restrict)[2]`.
            let element = element.split_once(" (&").map_or(element, |(element, _)| element);
            let mut ty = Type::parse(element, declared);
            for length in lengths.trim_end_matches(']').rsplit("][") {
                let Ok(length) = length.parse() else { return Type::Other(text) };
                ty = Type::Array(Box::new(ty), length);
            }
            return ty;
        }
        let shaped = || {
            let (template, arguments) = text.strip_suffix('>')?.split_once('<')?;
            let mut arguments = arguments.split(", ").map(str::trim);
            let Type::Scalar(scalar) = Type::parse(arguments.next()?, declared) else {
                return None;
            };
            let mut size = || arguments.next()?.parse().ok();
            match template {
                "vector" => Some(Type::Vector(scalar, size()?)),
                "matrix" => Some(Type::Matrix { scalar, rows: size()?, columns: size()? }),
                _ => None,
            }
        };
        match text {
            "void" | "" => Type::Void,
            _ => shaped()
                .or_else(|| Type::built_in(text))
                .or_else(|| declared(text))
                .unwrap_or(Type::Other(text)),
        }
    }

    /// The type of the components of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                Some(scalar)
            }
            _ => None,
        }
    }

    pub fn class(&self) -> Option<model::Scalar> {
        self.scalar().map(|scalar| scalar.class)
    }

    /// The same shape with other components.
    pub fn with_scalar(&self, scalar: Scalar) -> Type<'t> {
        match *self {
            Type::Vector(_, width) => Type::Vector(scalar, width),
            Type::Matrix { rows, columns, .. } => Type::Matrix { scalar, rows, columns },
            _ => Type::Scalar(scalar),
        }
    }

    pub fn has_shape_of(&self, other: &Type) -> bool {
        self.with_scalar(Scalar::BOOL) == other.with_scalar(Scalar::BOOL)
    }

    pub fn is_literal(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_literal)
    }

    /// Whether the type holds integers of 64 bits, or literals without a suffix.
    pub fn is_wide(&self) -> bool {
        self.scalar().is_some_and(|it| it.is_literal() || it.name.ends_with("int64_t"))
    }

    /// Whether the type is a number, vector or matrix whose spelling [`Type::parse`] does not know.
    pub fn is_misread(&self) -> bool {
        let Type::Other(text) = self else { return false };
        let is_function = text.ends_with(')') || text.ends_with(") const");
        let mut outside = model::source::words(text.split('<').next().unwrap_or(text));
        !is_function
            && outside
                .any(|word| matches!(word, "vector" | "matrix") || Type::built_in(word).is_some())
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Struct { .. })
    }

    /// The number of rows, if the type is a matrix in SPIR-V too. There a single row or column is a vector.
    pub fn rows(&self) -> Option<u8> {
        match *self {
            Type::Matrix { rows: rows @ 2.., columns: 2.., .. } => Some(rows),
            _ => None,
        }
    }

    /// The declaration of a variable, or with an empty name the type in a cast.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Void => format!("void {name}"),
            Type::Scalar(scalar) => format!("{scalar} {name}"),
            Type::Vector(scalar, width) => format!("{scalar}{width} {name}"),
            Type::Matrix { scalar, rows, columns } => format!("{scalar}{rows}x{columns} {name}"),
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Type::Struct { name: ty, .. } | Type::Enum { name: ty, .. } => format!("{ty} {name}"),
            Type::Other(ty) => format!("{ty} {name}"),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.declare("").trim_end())
    }
}

fn unqualified(mut text: &str) -> &str {
    const BEFORE: [&str; 10] = [
        "const",
        "__restrict",
        "volatile",
        "row_major",
        "column_major",
        "unorm",
        "snorm",
        "struct",
        "class",
        "enum",
    ];
    while let Some((first, rest)) = text.split_once(' ')
        && BEFORE.contains(&first)
    {
        text = rest;
    }
    let text = text.trim_end().trim_end_matches("__restrict").trim_end_matches([' ', '&']);
    text.strip_suffix(" const").unwrap_or(text)
}

fn split_outside_angles(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (index, character) in text.char_indices() {
        match character {
            '<' => depth += 1,
            '>' => depth -= 1,
            _ if character == mark && depth == 0 => {
                return Some((&text[..index], &text[index + 1..]));
            }
            _ => {}
        }
    }
    None
}

/// The parameters in an intrinsic's type, such as `void (float, float &, float &)`.
pub(super) fn parameters(signature: &str) -> Vec<(Type<'_>, Direction)> {
    let mut found = Vec::new();
    let list = signature.split_once('(').and_then(|(_, list)| list.strip_suffix(')'));
    let mut rest = list.unwrap_or("");
    while !rest.is_empty() {
        let (parameter, after) = split_outside_angles(rest, ',').unwrap_or((rest, ""));
        let direction = if parameter.contains('&') { Direction::Out } else { Direction::In };
        found.push((Type::parse(parameter.trim(), &|_| None), direction));
        rest = after;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dumped_types_are_spelled_as_hlsl() {
        for (dumped, spelled) in [
            ("const vector<unsigned int, 3>", "uint3 x"),
            ("row_major half2x4 [2][3]", "half2x4 x[2][3]"),
            ("matrix<min16float, 1, 2> &__restrict", "min16float1x2 x"),
            ("float (&__restrict)[5]", "float x[5]"),
            ("int2 __restrict[5]", "int2 x[5]"),
            ("__restrict vector<int, 2>", "int2 x"),
            ("vector<literal float, 2>", "float2 x"),
            ("Texture2D<vector<float, 4> >", "Texture2D<vector<float, 4> > x"),
        ] {
            assert_eq!(Type::parse(dumped, &|_| None).declare("x"), spelled);
        }
    }

    #[test]
    fn only_whole_names_are_built_in() {
        for word in ["floatx", "float5", "int2x", "floating", "x2", "é2", ""] {
            assert_eq!(Type::built_in(word), None, "{word}");
        }
    }
}
