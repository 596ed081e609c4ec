//! Small pictures of two images and of where they differ, for a report.

use crate::read::image::{Image, Pixel};

/// Of the longer side.
const MAX_PIXELS: usize = 320;
const MARK: [u8; 4] = [230, 0, 60, 255];

/// Each is a PNG that was made here, so nothing but pixels comes from the programs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pictures {
    pub legacy: Vec<u8>,
    pub candidate: Vec<u8>,
    /// Legacy's in pale grey, with each place that differs in red.
    pub difference: Vec<u8>,
}

impl Pictures {
    pub(super) fn of(images: &[Image; 2], is_close: &dyn Fn(Pixel, Pixel) -> bool) -> Option<Self> {
        let [legacy, candidate] = images;
        let both = (legacy.width.max(candidate.width), legacy.height.max(candidate.height));
        let scale = both.0.max(both.1).div_ceil(MAX_PIXELS).max(1);
        let narrow = |pixel: Option<Pixel>| pixel.unwrap_or_default().map(|sample| (sample >> 8) as u8);
        let [old, new] = images.each_ref().map(|image| {
            draw((image.width, image.height), scale, |row, column| narrow(image.pixel(row, column)))
        });
        // One pixel that differs marks all that it is drawn together with.
        let difference = draw(both, scale, |top, left| {
            let rows = top..both.1.min(top + scale);
            let mut block =
                rows.flat_map(|row| (left..both.0.min(left + scale)).map(move |column| (row, column)));
            let differs =
                block.any(|(row, column)| match images.each_ref().map(|it| it.pixel(row, column)) {
                    [Some(old), Some(new)] => !is_close(old, new),
                    [old, new] => old != new,
                });
            let [red, green, blue, opacity] = narrow(legacy.pixel(top, left));
            let grey = 192 + red / 16 + green / 8 + blue / 16;
            if differs { MARK } else { [grey, grey, grey, opacity] }
        });
        Some(Self { legacy: old?, candidate: new?, difference: difference? })
    }
}

/// `colour` is given the row and the column of every `scale`th pixel.
fn draw(
    (width, height): (usize, usize),
    scale: usize,
    colour: impl Fn(usize, usize) -> [u8; 4],
) -> Option<Vec<u8>> {
    let places =
        (0..height).step_by(scale).flat_map(|row| (0..width).step_by(scale).map(move |column| (row, column)));
    let samples: Vec<u8> = places.flat_map(|(row, column)| colour(row, column)).collect();
    let mut picture = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut picture, width.div_ceil(scale) as u32, height.div_ceil(scale) as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&samples).and_then(|()| writer.finish()).ok()?;
    Some(picture)
}
