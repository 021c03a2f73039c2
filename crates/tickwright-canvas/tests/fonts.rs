//! Text in a TrueType font.

use tickwright_canvas::{Camera, Canvas, Font, Image, Text};

fn font() -> Font {
    Font::from_ttf(dejavu::sans::regular(), 16.0).unwrap()
}

fn picture(text: &str, style: Text, scale: f32) -> Image {
    let mut canvas = Canvas::new([120.0, 40.0]);
    canvas.set_resolution(scale);
    canvas.text_in(&font(), text, style);
    canvas.render(scale).unwrap()
}

/// The left, top, right and bottom of what is drawn.
fn ink(image: &Image) -> [u32; 4] {
    let lit = (0..).zip(image.rgba().chunks(4)).filter(|(_, pixel)| pixel[0] > 40);
    lit.map(|(n, _)| (n % image.size()[0], n / image.size()[0]))
        .fold([u32::MAX, u32::MAX, 0, 0], |[l, t, r, b], (x, y)| {
            [l.min(x), t.min(y), r.max(x + 1), b.max(y + 1)]
        })
}

#[test]
fn accents_and_other_scripts_have_letters_of_their_own_and_a_missing_one_is_a_box() {
    let pictures = ["e", "é", "Ж", "Ω", "中", "文"].map(|text| picture(text, Text::at([4.0; 2]), 2.0));
    assert!(ink(&pictures[1])[1] < ink(&pictures[0])[1]);
    assert!((0..5).all(|a| (0..a).all(|b| pictures[a] != pictures[b])));
    assert!(pictures[4] == pictures[5] && ink(&pictures[4])[2] > 0);
}

#[test]
fn text_has_one_size_at_any_resolution_and_alignment() {
    let text = "Zoë Åse\nHi";
    let width = ink(&picture(text, Text::at([0.0; 2]), 4.0))[2] as f32 / 4.0;
    for scale in [1.0, 2.5, 20.0] {
        let place = Text::at([60.0, 2.0]);
        for (style, left) in
            [(place, 60.0), (place.centered(), 60.0 - width / 2.0), (place.right(), 60.0 - width)]
        {
            let [l, t, r, b] = ink(&picture(text, style, scale)).map(|edge| edge as f32 / scale);
            assert!((l - left).abs() < 2.0 && (r - left - width).abs() < 2.0, "{l} to {r} at {scale}");
            assert!(t >= 1.0 && (29.0..34.0).contains(&b), "{t} to {b} at {scale}");
        }
    }
}

#[test]
fn a_zooming_camera_makes_a_few_sheets_and_not_one_a_frame() {
    let (font, mut atlases) = (font(), Vec::new());
    for frame in 0..100 {
        let mut canvas = Canvas::new([100.0; 2]);
        let camera = Camera::at([0.0; 2]).zoom(1.01 + frame as f32 / 50.0);
        canvas.camera(camera, |canvas| canvas.text_in(&font, "Lap", Text::at([0.0; 2])));
        atlases.extend(canvas.batches().map(|batch| batch.atlas.unwrap().clone()));
    }
    atlases.dedup();
    assert_eq!(atlases.len(), 4);
}

#[test]
fn a_bad_font_is_an_error_and_a_bad_size_draws_nothing() {
    let whole = dejavu::sans::regular();
    assert!(Font::from_ttf(&b"wOFF"[..], 16.0).unwrap_err().to_string().contains("not a TrueType"));
    for length in (0..whole.len()).step_by(40_000) {
        if let Ok(font) = Font::from_ttf(&whole[..length], 16.0) {
            Canvas::new([9.0; 2]).text_in(&font, "aé", Text::at([0.0; 2]));
        }
    }
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(ink(&picture("a", Text::at([4.0; 2]).scale(scale), 1.0))[2], 0);
    }
}
