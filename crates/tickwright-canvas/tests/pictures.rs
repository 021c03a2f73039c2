//! What the CPU back end draws, pixel by pixel.

use std::f32::consts::{FRAC_PI_2, PI};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickwright_canvas::{Atlas, Canvas, Color, Image, Text};

const INKS: [(char, Color); 5] = [
    ('.', Color::BLACK),
    ('#', Color::WHITE),
    ('r', Color::hex(0xff0000)),
    ('g', Color::hex(0x00ff00)),
    ('b', Color::hex(0x0000ff)),
];

/// Red and green above blue and white.
fn four_colors() -> Atlas {
    let pixels = [2, 3, 4, 1].map(|ink| INKS[ink].1.to_rgba());
    Atlas::new(Image::from_rgba([2, 2], pixels.concat()).unwrap()).unwrap()
}

/// The picture as rows of letters, with `?` for a mixed colour.
fn picture(size: [f32; 2], draw: impl FnOnce(&mut Canvas)) -> Vec<String> {
    let mut canvas = Canvas::new(size);
    draw(&mut canvas);
    let image = canvas.render(1.0).unwrap();
    let letter = |x, y| INKS.iter().find(|ink| Some(ink.1) == image.pixel([x, y])).map_or('?', |ink| ink.0);
    (0..image.size()[1]).map(|y| (0..image.size()[0]).map(|x| letter(x, y)).collect()).collect()
}

#[test]
fn sprites_flip_turn_scale_and_tint() {
    let atlas = four_colors();
    let sprite = atlas.sprite([0, 0, 2, 2]);
    let rows = picture([22.0, 2.0], |canvas| {
        canvas.sprite(sprite);
        canvas.sprite(sprite.at([3.0, 0.0]).flip_x(true));
        canvas.sprite(sprite.at([6.0, 0.0]).flip_y(true));
        canvas.sprite(sprite.centered([10.0, 1.0]).rotate(FRAC_PI_2));
        canvas.sprite(sprite.at([12.0, 0.0]).rotate(PI));
        canvas.sprite(sprite.at([15.0, 0.0]).size([4.0, 2.0]));
        canvas.sprite(sprite.at([20.0, 0.0]).tint(Color::hex(0xff0000)));
    });
    assert_eq!(rows, ["rg.gr.b#.br.#b.rrgg.r.", "b#.#b.rg.#g.gr.bb##..r"]);
}

#[test]
fn an_inset_is_a_whole_picture_in_its_own_rectangle() {
    let rows = picture([8.0, 4.0], |canvas| {
        canvas.rect([0.0; 2], [1.0; 2], INKS[2].1);
        canvas.offset([1.0, 0.0], |canvas| {
            canvas.inset([2.0, 1.0], [2.0, 1.0], 2.0, |inner| {
                inner.clear(INKS[4].1);
                inner.rect([1.0, -9.0], [20.0; 2], Color::WHITE);
            });
            canvas.rect([6.0, 3.0], [1.0; 2], INKS[3].1);
        });
    });
    assert_eq!(rows, ["r.......", "..bb##..", "..bb##..", ".......g"]);
}

#[test]
fn a_sprite_loses_the_part_that_is_outside_its_atlas() {
    let atlas = four_colors();
    let rows = picture([3.0, 2.0], |canvas| {
        canvas.sprite(atlas.sprite([1, 1, u32::MAX, 9]));
        canvas.sprite(atlas.sprite([5, 0, 2, 2]).size([3.0, 2.0]));
    });
    assert_eq!(rows, ["#..", "..."]);
}

#[test]
fn offsets_and_clips_nest_and_end() {
    let rows = picture([6.0, 3.0], |canvas| {
        canvas.offset([1.0, 0.0], |canvas| {
            canvas.clip([0.0, 0.0], [3.0, 2.0], |canvas| {
                canvas.rect([-9.0, -9.0], [99.0, 99.0], Color::WHITE);
                canvas.offset([1.0, 1.0], |canvas| {
                    canvas.clip([0.0, 0.0], [9.0, 9.0], |canvas| canvas.circle([0.0; 2], 50.0, INKS[2].1));
                });
            });
        });
        canvas.rect([5.0, 2.0], [1.0, 1.0], INKS[3].1);
    });
    assert_eq!(rows, [".###..", ".#rr..", ".....g"]);
}

#[test]
fn a_see_through_outline_covers_each_pixel_once() {
    let mut canvas = Canvas::new([3.0, 3.0]);
    canvas.outline([0.0, 0.0], [3.0, 3.0], 1.0, Color::WHITE.faded(0.5));
    let reds: Vec<_> = canvas.render(1.0).unwrap().rgba().iter().step_by(4).copied().collect();
    assert_eq!(reds, [128, 128, 128, 128, 0, 128, 128, 128, 128]);
}

#[test]
fn lines_circles_and_rings_cover_their_area() {
    let ink = |draw: fn(&mut Canvas)| {
        let mut canvas = Canvas::new([40.0, 40.0]);
        draw(&mut canvas);
        let sum: f32 = canvas.render(4.0).unwrap().rgba().iter().step_by(4).map(|&red| f32::from(red)).sum();
        sum / 255.0 / 16.0
    };
    assert!((ink(|c| c.line([5.0, 5.0], [23.0, 29.0], 2.0, Color::WHITE)) - 60.0).abs() < 1.0);
    assert!((ink(|c| c.circle([20.0, 20.0], 10.0, Color::WHITE)) - 314.2).abs() < 2.0);
    assert!((ink(|c| c.ring([20.0, 20.0], 10.0, 2.0, Color::WHITE)) - 113.1).abs() < 2.0);
}

#[test]
fn text_is_aligned_and_unknown_letters_are_boxes() {
    let rows = picture([12.0, 7.0], |canvas| canvas.text("TЖ", Text::at([12.0, 0.0]).right()));
    assert_eq!(rows[..2], [".#####.#####", "...#...#...#"]);
    assert_eq!(Text::at([0.0; 2]).measure("Té\r\nlonger"), [35.0, 16.0]);
    assert_eq!(Text::at([0.0; 2]).measure(""), [0.0, 0.0]);
}

#[test]
fn all_95_printable_characters_look_different() {
    let glyph = |letter: char| picture([5.0, 8.0], |canvas| canvas.text(letter, Text::at([0.0; 2])));
    assert_eq!((' '..='~').map(glyph).collect::<std::collections::HashSet<_>>().len(), 95);
}

#[test]
fn only_a_new_atlas_or_clip_starts_a_batch() {
    let atlas = four_colors();
    let mut canvas = Canvas::new([8.0, 8.0]);
    canvas.rect([0.0; 2], [1.0; 2], Color::WHITE);
    canvas.sprite(atlas.sprite([0, 0, 1, 1]));
    canvas.circle([0.0; 2], 1.0, Color::WHITE);
    canvas.sprite(atlas.clone().sprite([0, 0, 1, 1]));
    canvas.text("a b", Text::at([0.0; 2]));
    canvas.clip([0.0; 2], [4.0; 2], |canvas| canvas.text("c", Text::at([0.0; 2])));
    assert_eq!(canvas.batches().map(|batch| batch.shapes.len()).collect::<Vec<_>>(), [4, 2, 1]);
}

#[test]
fn grey_and_paletted_pngs_are_read() {
    let read = |color, depth, data: &[u8]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == png::ColorType::Indexed {
            encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        Image::from_png(&bytes).unwrap().pixel([0, 0]).unwrap().to_rgba()
    };
    assert_eq!(read(png::ColorType::Grayscale, png::BitDepth::Sixteen, &[9, 0]), [9, 9, 9, 255]);
    assert_eq!(read(png::ColorType::Indexed, png::BitDepth::One, &[0x80]), [4, 5, 6, 255]);
    assert_eq!(read(png::ColorType::Rgb, png::BitDepth::Eight, &[7, 8, 9]), [7, 8, 9, 255]);
}

#[test]
fn bad_pictures_are_errors() {
    let png = four_colors().image().to_png();
    assert!(
        Atlas::from_png(&png[..png.len() / 2]).unwrap_err().to_string().starts_with("not a readable PNG")
    );
    assert_eq!(
        Image::from_rgba([2, 2], vec![0; 15]).unwrap_err().to_string(),
        "2 x 2 pixels need 16 bytes, not 15"
    );
    let wide = Atlas::new(Image::from_rgba([2049, 1], vec![0; 8196]).unwrap()).unwrap_err();
    assert_eq!(wide.to_string(), "the picture is 2049 x 1 pixels; each side must be from 1 to 2048");
    for scale in [0.0, -1.0, f32::NAN, f32::INFINITY, 1000.0] {
        assert!(Canvas::new([16.0, 16.0]).render(scale).unwrap_err().to_string().ends_with("from 1 to 8192"));
    }
}

fn any_number() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -20.0..40.0f32, 2 => -1.0e6..1.0e6f32, 1 => prop::num::f32::ANY, 1 => Just(f32::NAN)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_number_causes_a_panic([a, b, c, d, e] in prop::array::uniform5(any_number()), scale in 0.5..4.0f32) {
        let atlas = four_colors();
        let mut canvas = Canvas::new([16.0, 16.0]);
        let draw = |canvas: &mut Canvas| {
            let color = Color::WHITE.faded(a).mix(Color::BLACK, b);
            canvas.sprite(atlas.sprite([0, 0, 2, 2]).at([a, b]).size([c, d]).rotate(e));
            canvas.outline([a, b], [c, d], e, color);
            canvas.line([a, b], [c, d], e, color);
            canvas.ring([a, b], c, d, color);
            canvas.text("ab\nc", Text::at([a, b]).scale(c).centered());
        };
        draw(&mut canvas);
        canvas.offset([e, d], |canvas| canvas.clip([c, b], [a, e], draw));
        prop_assert!(canvas.render(scale).unwrap().rgba().chunks(4).all(|pixel| pixel[3] == 255));
    }

    #[test]
    fn tiles_meet_at_any_offset_and_scale(x in -4.0..0.0f32, y in -4.0..0.0f32, scale in 0.5..4.0f32) {
        let atlas = four_colors();
        let mut canvas = Canvas::new([16.0, 16.0]);
        canvas.offset([x, y], |canvas| {
            for tile in 0..25 {
                let corner = [tile % 5, tile / 5].map(|n| n as f32 * 4.0);
                canvas.sprite(atlas.sprite([1, 1, 1, 1]).at(corner).scale(4.0).rotate(tile as f32 * FRAC_PI_2));
            }
        });
        prop_assert!(canvas.render(scale).unwrap().rgba().iter().all(|&byte| byte == 255));
    }
}

#[test]
fn a_camera_puts_every_kind_of_shape_where_it_says_and_the_pointer_comes_back() {
    use tickwright_canvas::Camera;
    let atlas = Atlas::new(Image::from_rgba([1, 1], vec![255; 4]).unwrap()).unwrap();
    let shapes: [&dyn Fn(&mut Canvas); 5] = [
        &|canvas| canvas.rect([104.0, 49.0], [4.0, 2.0], Color::WHITE),
        &|canvas| canvas.sprite(atlas.sprite([0, 0, 1, 1]).centered([106.0, 50.0]).size([4.0, 2.0])),
        &|canvas| canvas.line([104.0, 50.0], [108.0, 50.0], 2.0, Color::WHITE),
        &|canvas| canvas.offset([6.0, 0.0], |canvas| canvas.circle([100.0, 50.0], 1.6, Color::WHITE)),
        &|canvas| {
            canvas.camera(Camera::at([106.0, 50.0]).zoom(2.0), |canvas| {
                canvas.circle([0.0; 2], 0.8, Color::WHITE)
            })
        },
    ];
    for angle in [0.0, 0.7, std::f32::consts::FRAC_PI_2, 4.0] {
        let camera = Camera::at([32.0; 2]).look_at([100.0, 50.0]).zoom(3.0).rotate(angle);
        let [x, y] = [32.0 + 18.0 * angle.cos(), 32.0 - 18.0 * angle.sin()];
        assert_eq!(camera.to_world([x, y]).map(f32::round), [106.0, 50.0]);
        for draw in shapes {
            let mut canvas = Canvas::new([64.0; 2]);
            canvas.camera(camera, draw);
            let image = canvas.render(1.0).unwrap();
            assert_eq!(image.pixel([x as u32, y as u32]), Some(Color::WHITE));
            let area = image.rgba().chunks(4).map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
            assert!((area - 72.0).abs() < 4.0, "{area} at {angle}");
        }
    }
}

#[test]
fn turned_tiles_leave_no_seam_and_a_camera_with_no_zoom_draws_nothing() {
    let tiles = |zoom| {
        let mut canvas = Canvas::new([40.0; 2]);
        canvas.camera(
            tickwright_canvas::Camera::at([20.0; 2]).look_at([40.0; 2]).rotate(0.4).zoom(zoom),
            |canvas| {
                (0..100).for_each(|n| {
                    canvas.rect([n % 10, n / 10].map(|n| 8.0 * n as f32), [8.0; 2], Color::WHITE)
                });
            },
        );
        canvas.render(2.0).unwrap().rgba().chunks(4).filter(|pixel| pixel[0] == 255).count()
    };
    assert_eq!([1.3, 0.0, f32::NAN].map(tiles), [6400, 0, 0]);
}

fn letter(text: &str) -> Vec<String> {
    picture([5.0, 11.0], |canvas| canvas.text(text, Text::at([0.0, 2.0])))
}

#[test]
fn an_accent_stands_clear_of_its_letter_however_the_text_spells_it() {
    let capital =
        [".....", ".#.#.", ".....", "#####", "#....", "#....", "####.", "#....", "#####", ".....", "....."];
    assert_eq!(letter("Ë"), capital);
    assert_eq!(letter("E\u{308}"), capital);
    assert_eq!(Text::at([0.0; 2]).measure("Zoe\u{308}"), Text::at([0.0; 2]).measure("Zoe"));
}

#[test]
fn every_letter_of_the_latin_alphabets_of_europe_has_a_picture_of_its_own() {
    let small = "aàáâãäåāăąæcçćčdďđeèéêëēėęěgğģhħiìíîïīįıkķlĺļľłnñńņňoòóôõöøőœrŕřsśşšștťțuùúûüūůűųwŵyýÿzźżžþ";
    let capitals = small.replace('ı', "").to_uppercase();
    let mut pictures = std::collections::HashMap::from([(letter("Ж"), 'Ж')]);
    for character in small.chars().chain(capitals.chars()).chain("İßð¡¿".chars()) {
        assert_eq!(pictures.insert(letter(&character.to_string()), character), None, "{character}");
    }
}
