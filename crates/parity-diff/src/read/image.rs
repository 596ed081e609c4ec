//! Decodes PNG and JPEG.

use std::io::Cursor;

use bumpalo::Bump;
use sha2::{Digest, Sha256};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Unreadable;
use super::archive::sha256;
use crate::node::Node;

const MAX_PIXELS: usize = 50_000_000;
pub(crate) const PNG_MAGIC: &[u8] = b"\x89PNG\r\n\x1A\n";
pub(crate) const JPEG_MAGIC: &[u8] = b"\xFF\xD8\xFF";
const ORIENTATION_TAG: usize = 0x112;

/// Red, green, blue and opacity, in 16 bits.
pub(crate) type Pixel = [u16; 4];

pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// How Exif tells a viewer to turn it. 1 is as it is.
    pub(crate) orientation: usize,
    /// Of the bytes after its end, such as a second picture.
    pub(crate) rest: Option<String>,
    samples: Vec<u8>,
    channels: usize,
    is_wide: bool,
}

pub(crate) fn is_image(start: &[u8]) -> bool {
    start.starts_with(PNG_MAGIC) || start.starts_with(JPEG_MAGIC)
}

impl Image {
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let (image, end) = match bytes {
            _ if bytes.starts_with(PNG_MAGIC) => png(bytes),
            _ if bytes.starts_with(JPEG_MAGIC) => jpeg(bytes),
            _ => {
                Err("it is neither PNG nor JPEG; convert it with `as: { command: …, as: image }`".to_owned())
            }
        }
        .map_err(Unreadable::new)?;
        let rest = bytes.get(end..).filter(|rest| rest.iter().any(|byte| *byte != 0));
        Ok(Self { rest: rest.map(sha256), ..image })
    }

    pub(crate) fn pixel(&self, row: usize, column: usize) -> Option<Pixel> {
        (row < self.height && column < self.width).then_some(())?;
        let sample = |channel: usize| {
            let at = (row * self.width + column) * self.channels + channel;
            let [high, low] = if self.is_wide { [at * 2, at * 2 + 1] } else { [at, at] };
            u16::from_be_bytes([self.samples[high], self.samples[low]])
        };
        let [red, green, blue] = if self.channels < 3 { [sample(0); 3] } else { [0, 1, 2].map(sample) };
        Some([
            red,
            green,
            blue,
            if self.channels.is_multiple_of(2) { sample(self.channels - 1) } else { u16::MAX },
        ])
    }

    /// The same for the same pixels, however they are stored.
    pub(crate) fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for row in 0..self.height {
            let samples = (0..self.width).filter_map(|column| self.pixel(row, column)).flatten();
            hasher.update(Vec::from_iter(samples.flat_map(u16::to_be_bytes)));
        }
        hex::encode(hasher.finalize())
    }
}

/// For where an image is one value among others, as a response's body is.
pub(super) fn read<'a>(bytes: &'a [u8], arena: &'a Bump) -> Result<Node<'a>, Unreadable> {
    let image = Image::decode(bytes)?;
    let numbers = [("width", image.width), ("height", image.height), ("orientation", image.orientation)];
    let numbers = numbers.map(|(key, number)| (key.as_bytes(), Node::number(number, arena)));
    let digests = [("pixels", image.digest())].into_iter().chain(image.rest.map(|rest| ("rest", rest)));
    let digests = digests.map(|(key, digest)| (key.as_bytes(), Node::text(digest, arena)));
    Ok(Node::object(numbers.into_iter().chain(digests).collect(), arena))
}

fn check_size(width: usize, height: usize) -> Result<(), String> {
    match width.saturating_mul(height) {
        ..=MAX_PIXELS => Ok(()),
        _ => Err(format!("more than the limit of {MAX_PIXELS} pixels")),
    }
}

/// With the offset at which it ends.
fn png(bytes: &[u8]) -> Result<(Image, usize), String> {
    let damaged = |error: png::DecodingError| format!("a damaged PNG ({error})");
    let (mut source, mut options) = (Cursor::new(bytes), png::DecodeOptions::default());
    options.set_ignore_checksums(false);
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = png::Decoder::new_with_options(&mut source, options);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let [width, height] = [reader.info().width, reader.info().height].map(|it| it as usize);
    check_size(width, height)?;
    if reader.info().is_animated() {
        return Err(
            "it is an animation, and parity reads only still images; convert it with `as: { command: … }`"
                .to_owned(),
        );
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    let orientation = reader.info().exif_metadata.as_deref().and_then(orientation).unwrap_or(1);
    let (channels, is_wide) = (frame.color_type.samples(), frame.bit_depth == png::BitDepth::Sixteen);
    let image = Image { width, height, orientation, rest: None, samples, channels, is_wide };
    Ok((image, source.position() as usize))
}

fn jpeg(bytes: &[u8]) -> Result<(Image, usize), String> {
    let damaged =
        |error: zune_jpeg::errors::DecodeErrors| format!("a damaged JPEG ({})", error.to_string().trim());
    // The decoder fills in what a file lacks.
    let end = jpeg_end(bytes).ok_or("a damaged JPEG (it ends too early)")?;
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(&bytes[..end]), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    check_size(width, height)?;
    if matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK)) {
        return Err(
            "it is a JPEG in CMYK, which parity cannot compare exactly; convert it with `as: { command: … }`"
                .to_owned(),
        );
    }
    let samples = decoder.decode().map_err(damaged)?;
    let channels = decoder.output_colorspace().map_or(0, |space| space.num_components());
    if channels == 0 || samples.len() != width * height * channels {
        return Err("a JPEG of an unknown kind".to_owned());
    }
    let orientation = decoder.exif().and_then(|exif| orientation(exif)).unwrap_or(1);
    Ok((Image { width, height, orientation, rest: None, samples, channels, is_wide: false }, end))
}

/// Passes over each segment by its length, since a thumbnail in one has an end of its own.
fn jpeg_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr(0xFF, bytes.get(at..)?)? + 1;
        match *bytes.get(at..)? {
            [0xD9, ..] => return Some(at + 1),
            [0 | 1 | 0xD0..=0xD8 | 0xFF, ..] => {}
            [_, high, low, ..] => at += 1 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        }
    }
}

fn orientation(exif: &[u8]) -> Option<usize> {
    let number = |at: usize, length: usize| {
        let mut bytes = exif.get(at..at + length)?.to_vec();
        if exif.starts_with(b"II") {
            bytes.reverse();
        }
        Some(bytes.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    };
    let table = number(4, 4)?;
    let mut entries = (0..number(table, 2)?).map(|index| table + 2 + index * 12);
    number(entries.find(|at| number(*at, 2) == Some(ORIENTATION_TAG))? + 8, 2)
}
