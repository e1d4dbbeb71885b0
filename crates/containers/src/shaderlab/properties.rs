//! The `Properties` block, whose lines are like `[HDR] _Tint ("Tint", Color) = (1, 1, 1, 1)`.

use model::program::{Property, PropertyKind};

use crate::tokens::{Class, Cursor, Result, spell};

pub fn block(cursor: &mut Cursor) -> Result<Vec<Property>> {
    let (mut inside, mut properties) = (cursor.group("{")?, Vec::new());
    loop {
        let mut attributes = Vec::new();
        while inside.peek().is("[") {
            attributes.push(spell(inside.group("[")?.rest));
        }
        if inside.rest.is_empty() {
            return Ok(properties);
        }
        properties.push(Property { attributes, ..property(&mut inside)? });
    }
}

fn property(cursor: &mut Cursor) -> Result<Property> {
    let name = cursor.word("a property's name")?.text.to_owned();
    cursor.expect("(")?;
    let label = cursor.quoted("the property's label")?.to_owned();
    cursor.expect(",")?;
    let mut property = Property { name, label, ..Property::default() };
    let ty = cursor.take();
    property.kind = match ty.text.to_ascii_lowercase().as_str() {
        // `Int` is the older type, which Unity keeps in a float.
        "float" | "int" | "range" => PropertyKind::Float,
        "integer" => PropertyKind::Integer,
        "color" => PropertyKind::Color,
        "vector" => PropertyKind::Vector,
        "2d" | "rect" | "any" => PropertyKind::Texture2D,
        "2darray" => PropertyKind::Texture2DArray,
        "3d" => PropertyKind::Texture3D,
        "cube" => PropertyKind::TextureCube,
        "cubearray" => PropertyKind::TextureCubeArray,
        _ => return Err(ty.refusal(format!("`{}` is not a type of property", ty.text))),
    };
    if ty.is("range") {
        let ends = numbers(cursor)?.try_into();
        property.range = Some(ends.map_err(|_| ty.refusal("a range has two ends"))?);
    }
    // A vector may say how many components the editor shows.
    if cursor.eat(",") {
        cursor.number()?;
    }
    cursor.expect(")")?;
    let equals = cursor.expect("=")?;
    match property.kind {
        PropertyKind::Float | PropertyKind::Integer => property.default = vec![cursor.number()?],
        PropertyKind::Color | PropertyKind::Vector => {
            property.default = numbers(cursor)?;
            if property.default.len() == 3 {
                property.default.push(1.0);
            }
            if property.default.len() != 4 {
                return Err(equals.refusal("this default needs three or four numbers"));
            }
        }
        _ => {
            let name = cursor.quoted("a texture's default")?;
            // Unity gives grey for any name that it does not know, and for none.
            let known = ["white", "black", "bump", "red", "linearGray"];
            let name = known.into_iter().find(|known| known.eq_ignore_ascii_case(name));
            property.default_texture = Some(name.unwrap_or("gray").to_owned());
            if cursor.peek().is("{") {
                cursor.group("{")?;
            }
        }
    }
    while cursor.peek().class == Class::Mark && (cursor.eat(";") || cursor.eat(",")) {}
    Ok(property)
}

fn numbers(cursor: &mut Cursor) -> Result<Vec<f64>> {
    cursor.expect("(")?;
    let mut numbers = vec![cursor.number()?];
    while cursor.eat(",") {
        numbers.push(cursor.number()?);
    }
    cursor.expect(")")?;
    Ok(numbers)
}
