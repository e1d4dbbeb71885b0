//! A global's annotations, such as `< string UIName = "Gain"; float UIMax = 4; >`, as a property.

use model::program::{Property, PropertyKind};

use crate::tokens::{Class, Cursor, Result, Token, lone_number};

/// Tells annotations from the `<` of a type such as `Texture2D<unorm float4>`.
pub fn come_next(cursor: &Cursor) -> bool {
    cursor.peek_at(1).is(">") && cursor.last.class == Class::Word
        || cursor.peek_at(2).class == Class::Word && cursor.peek_at(3).is("=")
}

/// The property for a global. None if an editor has no control for its type, or the annotations ask for none.
pub fn property(ty: &str, name: &str, mut annotations: Cursor) -> Result<Option<Property>> {
    let annotations = annotations.split(";")?;
    let value = |names: &[&str]| {
        annotations.iter().find_map(|annotation| match annotation {
            [_, name, _, value @ ..] if names.iter().any(|known| name.is(known)) => {
                Some(Cursor::new(value))
            }
            _ => None,
        })
    };
    let text = |names: &[&str]| value(names)?.quoted("").ok();
    let number = |names: &[&str]| lone_number(value(names)?.rest);
    let widget = text(&["UIWidget", "SasUiControl"]).unwrap_or("").to_ascii_lowercase();
    let kind = match widened(ty).as_str() {
        _ if widget == "none" => return Ok(None),
        "float" => PropertyKind::Float,
        "int" | "uint" | "bool" => PropertyKind::Integer,
        "float3" | "float4" if widget.starts_with("color") => PropertyKind::Color,
        "float2" | "float3" | "float4" => PropertyKind::Vector,
        "texture" | "texture2d" => PropertyKind::Texture2D,
        "texture2darray" => PropertyKind::Texture2DArray,
        "texture3d" => PropertyKind::Texture3D,
        "texturecube" => PropertyKind::TextureCube,
        _ => return Ok(None),
    };
    let ends = number(&["UIMin", "SasUiMin"]).zip(number(&["UIMax", "SasUiMax"]));
    Ok(Some(Property {
        name: name.to_owned(),
        label: text(&["UIName", "SasUiLabel"]).unwrap_or(name).to_owned(),
        kind,
        range: ends.map(Into::into),
        ..Property::default()
    }))
}

/// Takes the default from numbers that need no conversion, as in `float2 v = float2(1, 2);`. Any
/// other is left to dxc, which works it out if the uniform is used.
pub fn set_default(property: &mut Property, ty: &str, initialiser: &[Token]) {
    let list = match initialiser {
        [name, open, list @ .., _] if widened(name.text) == widened(ty) && open.is("(") => list,
        [open, list @ .., _] if open.is("{") => list,
        list => list,
    };
    let is_whole = |it: f64| it.fract() == 0.0 && (it >= 0.0 || ty == "int") && ty != "bool";
    let fits = |&it: &f64| it == 0.0 || it == 1.0 || is_whole(it) || widened(ty).contains("float");
    let number = |tokens: &[Token]| match tokens {
        [word] if word.is("true") || word.is("false") => Some(f64::from(word.is("true"))),
        _ => lone_number(tokens).filter(fits),
    };
    let numbers: Option<Vec<f64>> = list.split(|token| token.is(",")).map(number).collect();
    let width = ty.trim_start_matches(char::is_alphabetic).parse().unwrap_or(1);
    property.default = numbers.filter(|it| it.len().is_multiple_of(width)).unwrap_or_default();
}

fn widened(ty: &str) -> String {
    ty.to_ascii_lowercase().replace("half", "float")
}
