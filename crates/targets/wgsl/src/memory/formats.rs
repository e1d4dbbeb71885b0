//! The formats of storage textures.

use model::Scalar;

/// WebGPU's storage formats, grouped by the feature that writing them needs.
const FORMATS: [(Option<&str>, &str); 3] = [
    (
        None,
        "rgba8unorm rgba8snorm rgba8uint rgba8sint rgba16uint rgba16sint rgba16float r32uint r32sint \
         r32float rg32uint rg32sint rg32float rgba32uint rgba32sint rgba32float",
    ),
    (Some("bgra8unorm-storage"), "bgra8unorm"),
    (
        Some("texture-formats-tier1"),
        "r8unorm r8snorm r8uint r8sint rg8unorm rg8snorm rg8uint rg8sint r16unorm r16snorm r16uint \
         r16sint r16float rg16unorm rg16snorm rg16uint rg16sint rg16float rgba16unorm rgba16snorm \
         rgb10a2uint rgb10a2unorm rg11b10ufloat",
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub name: &'static str,
    feature: Option<&'static str>,
}

impl Format {
    pub fn all() -> impl Iterator<Item = Format> {
        let each = |(feature, names): (_, &'static str)| {
            names.split_whitespace().map(move |name| Format { name, feature })
        };
        FORMATS.into_iter().flat_map(each)
    }

    pub fn named(name: &str) -> Option<Format> {
        Format::all().find(|format| format.name == name)
    }

    /// The format for the argument of `[[vk::image_format]]`, which has GLSL's names, such as `rgba16f`.
    pub fn of_attribute(name: &str) -> Option<Format> {
        let name = name.to_lowercase().replace("r11g11b10f", "rg11b10uf");
        let endings =
            [("snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float"), ("", "unorm")];
        let respell = |(old, new)| Some(format!("{}{new}", name.strip_suffix(old)?));
        Format::named(&endings.into_iter().find_map(respell)?)
    }

    /// The format that holds an element. `norm` is its `unorm` or `snorm`, if it has one.
    pub fn of_element(kind: Scalar, width: u8, norm: Option<&str>) -> Format {
        let channels = ["r", "rg", "rgba", "rgba"][usize::from(width) - 1];
        let name = match (kind, norm) {
            (Scalar::Float, Some(norm)) => format!("{channels}8{norm}"),
            (Scalar::Float, None) => format!("{channels}32float"),
            (Scalar::Int, _) => format!("{channels}32sint"),
            (Scalar::Uint | Scalar::Bool, _) => format!("{channels}32uint"),
        };
        Format::named(&name).expect("the table has each of those")
    }

    /// The kind of the components that a shader reads and writes.
    pub fn kind(self) -> Scalar {
        match self.name {
            name if name.ends_with("uint") => Scalar::Uint,
            name if name.ends_with("sint") => Scalar::Int,
            _ => Scalar::Float,
        }
    }

    /// Whether any device lets one binding both read and write a texture of this format.
    pub fn can_be_updated(self) -> bool {
        let (channels, rest) = self.name.split_at(self.name.find(char::is_numeric).unwrap_or(0));
        matches!(channels, "r" | "rgba") && !matches!(rest, "8snorm" | "16snorm" | "16unorm")
    }

    /// The feature of WebGPU that a binding needs.
    pub fn feature(self, is_updated: bool) -> Option<&'static str> {
        match is_updated && !self.name.starts_with("r32") {
            true => Some("texture-formats-tier2"),
            false => self.feature,
        }
    }
}
