//! Draws a program's scenes on both sides, and compares the pictures pixel by pixel.

use fastrand::Rng;
use runners::drawing::Pictures;
use runners::texture::Texel;

use super::rule::{Agreement, VISIBLE};
use crate::harness::{Fault, Texts};
use crate::job::Error;
use crate::plan::{ProgramPlan, SCENES, SIZE};
use crate::port::{BrowserSide, WebApi};
use crate::reference::{Reference, RenderTarget, Route};
use crate::report::{Example, Finding, Picture, Verdict};

/// A number passes if it is off by at most this share of max(|HLSL's value|, 1), plus twice its spread. That is more
/// than a function is allowed, because each side's rasteriser interpolates on its own.
const TOLERANCE: f64 = 1e-4;
const NUDGES: usize = 8;
/// One pixel in this many may fail, since rounding moves some across an edge.
const FAILURES_ALLOWED: usize = 200;
/// One pixel in this many must be drawn and have a result.
const PIXELS_NEEDED: usize = 64;
/// At most this many scenes are tried in place of one in which the HLSL draws too few pixels.
const RETAKES: u64 = 12;
const PIXELS: usize = (SIZE * SIZE) as usize;

pub fn check_program(
    texts: &Texts,
    engine: &dyn WebApi,
    program: &registry::Program,
) -> Result<Finding, Error> {
    let finding =
        |verdict, detail| Finding::of_program(texts.job.library(), program, verdict, detail);
    if let Some(reason) = &program.reason {
        return Ok(finding(Verdict::Unchecked, format!("it is not translated: {reason}")));
    }
    let subject = ProgramPlan::of(texts.job, program).map_err(Fault::Unchecked);
    let tally = match subject.and_then(|subject| draw(texts, engine, &subject)) {
        Ok(tally) => tally,
        Err(Fault::Fatal(error)) => return Err(error),
        Err(fault) => return Ok(finding(fault.verdict(), fault.to_string())),
    };
    let PixelTally { compared, inexact, failed, worst } = tally;
    let found = match worst {
        Some(worst) if failed * FAILURES_ALLOWED > compared => {
            let language = texts.job.library().language.extension();
            let differs =
                finding(Verdict::Differs, format!("{failed} of {compared} pixels differ"));
            let pictures = worst.pictures(&format!("{}.{language}", program.name));
            Finding { example: Some(worst.example()), pictures, ..differs }
        }
        _ if compared * PIXELS_NEEDED < PIXELS * SCENES as usize => {
            let detail = format!(
                "only {compared} pixels are drawn and have a result; give its inputs ranges"
            );
            finding(Verdict::Unchecked, detail)
        }
        _ if inexact == 0 => {
            finding(Verdict::Exact, format!("{compared} pixels have the same bits"))
        }
        _ => {
            let detail = format!("{inexact} of {compared} pixels are rounded differently");
            finding(Verdict::Close, detail)
        }
    };
    Ok(Finding { compared, ..found })
}

/// Numbers of pixels, in all scenes.
#[derive(Default)]
struct PixelTally {
    compared: usize,
    inexact: usize,
    failed: usize,
    /// The picture in which the most pixels fail.
    worst: Option<Difference>,
}

fn draw(texts: &Texts, engine: &dyn WebApi, subject: &ProgramPlan) -> Result<PixelTally, Fault> {
    let (job, folder) = (texts.job, texts.job.folder_of(0));
    let mut reference =
        Reference::new(texts, Route::Dxil, engine.api().has_float_remainder, folder.clone())?;
    let mut browser = BrowserSide::start(engine, texts, &folder)?;
    browser.link(subject)?;
    let written = reference.link(subject, engine.api().draws_like_gl)?;
    let stated = job.settings.tolerances.get(&subject.program.pixel.hlsl_name);
    let tolerance = stated.map_or(TOLERANCE, |it| it.within.max(TOLERANCE));
    let (mut tally, mut rng) = (PixelTally::default(), Rng::with_seed(job.settings.seed));
    for first in 0..SCENES {
        let layers = |pictures| layers(pictures, &subject.interface.targets, &written);
        let mut number = first;
        let (scene, hlsl) = loop {
            let scene = subject.scene(job, number);
            let hlsl = layers(reference.draw(&scene)?)?;
            let drawn = (0..PIXELS).filter(|&pixel| hlsl.iter().any(|it| it.is_drawn(pixel)));
            if drawn.count() * PIXELS_NEEDED >= 2 * PIXELS || number >= RETAKES * SCENES {
                break (scene, hlsl);
            }
            number += SCENES;
        };
        let tested = layers(browser.draw(subject, &scene)?)?;
        let mut spreads: Vec<Vec<f64>> =
            hlsl.iter().map(|it| vec![0.0; it.numbers.len()]).collect();
        let grade_all = |spreads: &[Vec<f64>]| -> Vec<Vec<Agreement>> {
            let each = hlsl.iter().zip(&tested).zip(spreads);
            each.map(|((hlsl, tested), spreads)| hlsl.grade(tested, spreads, tolerance)).collect()
        };
        if grade_all(&spreads).iter().flatten().any(|grade| *grade == Agreement::Fails) {
            for _ in 0..NUDGES {
                let nudged = layers(reference.draw(&subject.nudged(&scene, &mut rng))?)?;
                for ((spreads, hlsl), nudged) in spreads.iter_mut().zip(&hlsl).zip(nudged) {
                    for ((spread, h), moved) in
                        spreads.iter_mut().zip(&hlsl.numbers).zip(nudged.numbers)
                    {
                        let change = if moved.is_finite() { moved - h } else { f64::INFINITY };
                        *spread = spread.max(change.abs());
                    }
                }
            }
        }
        tally.add(number, grade_all(&spreads), hlsl, tested);
    }
    Ok(tally)
}

impl PixelTally {
    fn add(
        &mut self,
        scene: u64,
        grades: Vec<Vec<Agreement>>,
        hlsl: Vec<Layer>,
        tested: Vec<Layer>,
    ) {
        let is_drawn = |&pixel: &usize| hlsl.iter().chain(&tested).any(|it| it.is_drawn(pixel));
        for pixel in (0..PIXELS).filter(is_drawn) {
            let own: Vec<Agreement> = grades.iter().map(|grades| grades[pixel]).collect();
            let worst = own.iter().max().copied();
            // A depth alone does not show that the colours are right.
            let colours = &own[..(own.len() - 1).max(1)];
            if worst == Some(Agreement::Fails)
                || colours.iter().any(|grade| *grade != Agreement::Undefined)
            {
                self.compared += 1;
                self.inexact += usize::from(worst > Some(Agreement::Exact));
                self.failed += usize::from(worst == Some(Agreement::Fails));
            }
        }
        for ((grades, hlsl), tested) in grades.into_iter().zip(hlsl).zip(tested) {
            let failing: Vec<usize> =
                (0..PIXELS).filter(|&pixel| grades[pixel] == Agreement::Fails).collect();
            if failing.len() > self.worst.as_ref().map_or(0, |worst| worst.failing.len()) {
                self.worst = Some(Difference { scene, hlsl, tested, failing });
            }
        }
    }
}

/// One colour target, or the depths.
struct Layer {
    name: String,
    /// The components that the HLSL writes, pixel by pixel.
    numbers: Vec<f64>,
    /// The value that a pixel holds until it is drawn.
    blank: f64,
}

/// Returns the colour targets that the HLSL writes, then the depths.
fn layers(
    pictures: Pictures,
    texels: &[Texel],
    written: &[RenderTarget],
) -> Result<Vec<Layer>, Fault> {
    let number = |texel: Texel, word: u32| match texel {
        Texel::Float | Texel::Depth => f64::from(f32::from_bits(word)),
        Texel::Int => word.cast_signed().into(),
        Texel::Uint => word.into(),
    };
    let mut layers = Vec::new();
    for &RenderTarget { location, components } in written {
        let name = format!("target {location}");
        let unlisted = || {
            Fault::Unchecked(format!("its HLSL writes {name}, which the registry does not list"))
        };
        let pixels = pictures.targets.get(location).ok_or_else(unlisted)?.chunks(4);
        let words = pixels.flat_map(|it| &it[..components]);
        let numbers = words.map(|&word| number(texels[location], word)).collect();
        layers.push(Layer { name, numbers, blank: 0.0 });
    }
    let numbers = pictures.depths.iter().map(|&word| number(Texel::Depth, word)).collect();
    layers.push(Layer { name: "depth".to_owned(), numbers, blank: 1.0 });
    Ok(layers)
}

impl Layer {
    fn pixel(&self, pixel: usize) -> &[f64] {
        let width = self.numbers.len() / PIXELS;
        &self.numbers[pixel * width..][..width]
    }

    fn is_drawn(&self, pixel: usize) -> bool {
        self.pixel(pixel).iter().any(|&number| number != self.blank)
    }

    /// Grades each pixel by the worst of its components.
    fn grade(&self, tested: &Layer, spreads: &[f64], tolerance: f64) -> Vec<Agreement> {
        let grade = |((&h, &g), &spread): ((&f64, &f64), &f64)| match h {
            _ if !h.is_finite() => Agreement::Undefined,
            _ if g == h => Agreement::Exact,
            _ => Agreement::of((g - h).abs(), spread, h.abs().max(1.0), [tolerance; 2]),
        };
        let grades: Vec<Agreement> =
            self.numbers.iter().zip(&tested.numbers).zip(spreads).map(grade).collect();
        grades.chunks(grades.len() / PIXELS).filter_map(|own| own.iter().max().copied()).collect()
    }

    /// Returns a pixel's colour, or its alpha as grey. A picture shows only one, so that neither hides the other.
    fn colour(&self, pixel: usize, shows_alpha: bool) -> [f64; 3] {
        match *self.pixel(pixel) {
            [_, _, _, alpha] if shows_alpha => [alpha; 3],
            [grey] => [grey; 3],
            ref own => std::array::from_fn(|index| own.get(index).copied().unwrap_or(0.0)),
        }
    }
}

struct Difference {
    scene: u64,
    hlsl: Layer,
    tested: Layer,
    failing: Vec<usize>,
}

impl Difference {
    fn example(&self) -> Example {
        let pixel = self.failing[self.failing.len() / 2];
        let shown = |layer: &Layer| {
            let numbers: Vec<String> =
                layer.pixel(pixel).iter().map(|&it| format!("{:?}", it as f32)).collect();
            vec![format!("{} = ({})", layer.name, numbers.join(", "))]
        };
        let (x, y) = (pixel % SIZE as usize, pixel / SIZE as usize);
        let input = vec![format!("scene = {}", self.scene), format!("pixel = ({x}, {y})")];
        Example { input, hlsl: shown(&self.hlsl), glsl: shown(&self.tested) }
    }

    /// Returns the expected picture, the actual one and their difference. In the difference, a
    /// pixel that fails is red, and the more so the further off it is.
    fn pictures(&self, stem: &str) -> Vec<Picture> {
        let shows_alpha = self.failing.iter().all(|&pixel| {
            let mut pairs = self.hlsl.pixel(pixel).iter().zip(self.tested.pixel(pixel)).take(3);
            pairs.all(|(h, g)| (g - h).abs() < VISIBLE)
        });
        let difference = |pixel: usize| {
            let pairs = self.hlsl.pixel(pixel).iter().zip(self.tested.pixel(pixel));
            let distance = pairs.map(|(h, g)| (g - h).abs()).fold(0.0, f64::max);
            if self.failing.binary_search(&pixel).is_ok() {
                [0.5 + distance, 0.0, 0.0]
            } else {
                [distance; 3]
            }
        };
        let side = |name: &str, layer: &Layer| {
            Picture::new(format!("{stem}.{name}.png"), SIZE, |at| layer.colour(at, shows_alpha))
        };
        let difference = Picture::new(format!("{stem}.difference.png"), SIZE, difference);
        vec![side("expected", &self.hlsl), side("actual", &self.tested), difference]
    }
}
