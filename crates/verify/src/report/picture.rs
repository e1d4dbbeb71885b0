//! A picture that shows how a program differs.

use serde::{Deserialize, Serialize};

/// A PNG file. The JSON has only its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Picture {
    pub file: String,
    #[serde(skip)]
    pub png: Vec<u8>,
}

impl Picture {
    /// Makes a square picture from each pixel's red, green and blue, clamped to the range from 0 to 1.
    pub(crate) fn new(file: String, size: u32, colour: impl Fn(usize) -> [f64; 3]) -> Picture {
        let channels = (0..(size * size) as usize).flat_map(colour);
        let bytes: Vec<u8> = channels.map(|channel| (255.0 * channel).round() as u8).collect();
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, size, size);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&bytes));
        written.expect("the bytes fit the size, and memory takes any number of them");
        Picture { file, png }
    }
}
