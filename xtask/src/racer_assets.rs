//! Paints the racer's sprites and composes its music. Encoding needs `oggenc`, from vorbis-tools.

use std::f32::consts::TAU;
use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::chore;

const SIZE: [usize; 2] = [128, 96];
const SAMPLE_RATE: usize = 44_100;
/// An eighth note at 140 beats a minute.
const EIGHTH: usize = SAMPLE_RATE * 30 / 140;
/// The root of each bar in semitones from A, and its third.
const CHORDS: [(i32, i32); 8] = [(0, 3), (0, 3), (-4, 4), (-2, 4), (0, 3), (3, 4), (-4, 4), (-5, 4)];

pub(crate) fn run() -> Result<()> {
    let pixels = (0..SIZE[0] * SIZE[1]).flat_map(|n| pixel(n % SIZE[0], n / SIZE[0]));
    let file = fs::File::create(chore::root().join("games/racer/assets/atlas.png"))?;
    let mut encoder = png::Encoder::new(file, SIZE[0] as u32, SIZE[1] as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels.collect::<Vec<_>>())?;

    encode((0..CHORDS.len() * 8 * EIGHTH).map(music), "games/racer/assets/music.ogg")?;
    let tone = |n| [0.5 * (n as f32 / 100.0 * TAU).sin(), 0.0];
    encode((0..2 * SAMPLE_RATE).map(tone), "crates/tickwright-window/tests/tone.ogg")
}

/// A white car, to be tinted, and a tree.
fn pixel(x: usize, y: usize) -> [u8; 4] {
    let [x, y] = [x as f32 + 0.5, y as f32 + 0.5];
    // How far a point lies outside a box with round corners.
    let outside = |[middle_x, middle_y]: [f32; 2], [width, height]: [f32; 2], radius: f32| {
        let [across, down] = [(x - middle_x).abs() - width + radius, (y - middle_y).abs() - height + radius];
        across.max(0.0).hypot(down.max(0.0)) + across.max(down).min(0.0) - radius
    };
    let wheels = [[4.5, 15.0], [27.5, 15.0], [4.5, 48.0], [27.5, 48.0]]
        .map(|at| (outside(at, [3.5, 6.5], 2.0), [24; 3]));
    let body = [
        (outside([16.0, 32.0], [12.5, 30.0], 9.0), [255; 3]),
        (outside([16.0, 34.0], [9.5, 14.0], 5.0), [40, 60, 90]),
        (outside([16.0, 37.0], [9.5, 7.5], 2.0), [225; 3]),
        (outside([16.0, 59.0], [14.0, 2.5], 1.0), [110; 3]),
    ];
    let leaves =
        [(44.0, [22, 72, 42]), (33.0, [34, 104, 52]), (19.0, [62, 140, 66])].map(|(radius, color)| {
            let scallop = (7.0 * (y - 48.0).atan2(x - 80.0) + radius).sin().abs();
            ((x - 80.0).hypot(y - 48.0) - radius * (0.85 + 0.15 * scallop), color)
        });
    wheels.into_iter().chain(body).chain(leaves).fold([0; 4], |below, (outside, color): (f32, [u8; 3])| {
        let cover = (0.5 - outside).clamp(0.0, 1.0);
        let alpha = cover + (1.0 - cover) * f32::from(below[3]) / 255.0;
        let mix = |i: usize| {
            (f32::from(below[i]) + (f32::from(color[i]) - f32::from(below[i])) * cover / alpha) as u8
        };
        [mix(0), mix(1), mix(2), (255.0 * alpha) as u8]
    })
}

/// A bass, an arpeggio and drums. Every note dies away within its eighth, so the loop has no seam.
fn music(sample: usize) -> [f32; 2] {
    let eighth = sample / EIGHTH;
    let seconds = (sample % EIGHTH) as f32 / SAMPLE_RATE as f32;
    let (root, third) = CHORDS[eighth / 8];
    let fading = (1.0 - (sample % EIGHTH) as f32 / EIGHTH as f32) * (seconds * 400.0).min(1.0);
    let note = |semitones: i32, harmonics: u8| {
        let turns = 55.0 * (semitones as f32 / 12.0).exp2() * seconds;
        (1..=harmonics).map(f32::from).map(|n| (n * turns * TAU).sin() / n).sum::<f32>() * fading
    };
    let bass = 0.16 * note(root + 12 * (eighth % 2) as i32, 6);
    let lead = 0.08 * note(36 + root + [0, 7, 12, third, 7, 12 + third, 12, 7][eighth % 8], 3) * fading;
    let noise = ((sample as u32).wrapping_pow(2).wrapping_mul(2_654_435_761) >> 16) as f32 / 32_768.0 - 1.0;
    let drum = match eighth % 4 {
        0 => 0.3 * (60.0 * seconds.sqrt() * 2.0).sin() * fading.powi(3),
        2 => 0.1 * noise * fading.powi(4),
        _ => 0.03 * noise * fading.powi(16),
    };
    let side = if eighth.is_multiple_of(2) { 0.4 } else { -0.4 };
    [1.0 + side, 1.0 - side].map(|share| bass + drum + lead * share)
}

fn encode(samples: impl Iterator<Item = [f32; 2]>, path: &str) -> Result<()> {
    let raw = chore::target().join("racer-assets.raw");
    fs::write(
        &raw,
        samples.flatten().flat_map(|ear| ((ear * 32_767.0) as i16).to_le_bytes()).collect::<Vec<_>>(),
    )?;
    chore::run(
        Command::new("oggenc")
            .args(["--quiet", "--raw", "--quality=2", "--serial=1", "--output", path])
            .arg(raw),
    )
}
