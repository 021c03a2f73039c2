//! GIFs, read back as a viewer would play them.

use std::time::Duration;

use tickwright_canvas::{Canvas, Color, GifWriter, Image};

const SIZE: [u32; 2] = [64, 16];

struct Shown {
    rgba: Vec<u8>,
    delay: u16,
    patch: [u16; 4],
}

fn play(frames: impl IntoIterator<Item = Image>, each: Duration) -> Vec<Shown> {
    let mut gif = GifWriter::new(Vec::new(), SIZE).unwrap();
    frames.into_iter().for_each(|image| gif.add(image, each).unwrap());
    let bytes = gif.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = vec![0; 64 * 16 * 4];
    let frames = options.read_info(&bytes[..]).unwrap().into_iter().map(|frame| {
        let frame = frame.unwrap();
        let patch = [frame.left, frame.top, frame.width, frame.height];
        let [left, top, width, _] = patch.map(usize::from);
        for (i, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen[((top + i / width) * 64 + left + i % width) * 4..][..4].copy_from_slice(pixel);
        }
        Shown { rgba: screen.clone(), delay: frame.delay, patch }
    });
    frames.collect()
}

fn square_at(x: u32) -> Image {
    let mut canvas = Canvas::new([64.0, 16.0]);
    canvas.clear(Color::hex(0x123456));
    canvas.rect([x as f32, 4.0], [4.0, 4.0], Color::hex(0xfedcba));
    canvas.render(1.0).unwrap()
}

#[test]
fn frames_are_exact_and_hold_only_what_changed() {
    let shown = play([0, 1, 1, 1, 9].map(square_at), Duration::from_millis(40));
    let summary: Vec<_> = shown.iter().map(|frame| (frame.delay, frame.patch)).collect();
    assert_eq!(summary, [(4, [0, 0, 64, 16]), (12, [0, 4, 5, 4]), (4, [1, 4, 12, 4])]);
    assert!(shown.iter().zip([0, 1, 9]).all(|(frame, x)| frame.rgba == square_at(x).rgba()));
}

#[test]
fn a_second_lasts_a_second_at_30_and_60_frames() {
    for fps in [30, 60] {
        let shown = play((0..fps).map(square_at), Duration::from_secs(1) / fps);
        assert_eq!(shown.iter().map(|frame| frame.delay).sum::<u16>(), 100);
        assert!(shown.iter().all(|frame| frame.delay >= 2));
    }
}

#[test]
fn past_255_colours_the_common_ones_stay_exact_and_the_rest_are_close() {
    let pixel =
        |i: u32| if i < 400 { [200, 10, 10, 255] } else { [(i % 64 * 2) as u8, (i / 64 * 2) as u8, 0, 255] };
    let image = Image::from_rgba(SIZE, (0..1024).flat_map(pixel).collect()).unwrap();
    let shown = &play([image.clone()], Duration::ZERO)[0].rgba;
    assert_eq!(shown[..1600], image.rgba()[..1600]);
    assert!(shown.iter().zip(image.rgba()).all(|(a, b)| a.abs_diff(*b) <= 8));
}

#[test]
fn a_wrong_size_and_a_full_disk_are_errors() {
    let mut gif = GifWriter::new(Vec::new(), [8, 8]).unwrap();
    assert!(gif.add(square_at(0), Duration::ZERO).unwrap_err().to_string().ends_with("the GIF's is [8, 8]"));

    let mut room = [0; 50];
    let mut gif = GifWriter::new(&mut room[..], SIZE).unwrap();
    gif.add(square_at(0), Duration::MAX).unwrap();
    assert!(gif.finish().unwrap_err().to_string().starts_with("cannot write the GIF"));
}
