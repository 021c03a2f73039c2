//! The GPU's pictures, read back and set beside the CPU's.

use std::f32::consts::FRAC_PI_2;

use tickwright_canvas::{Color, Image, Text};

use super::*;

/// Makes each row a multiple of 256 bytes, as copying out of a texture requires.
const SIDE: u32 = 192;

fn renderer() -> Option<Renderer> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    match pollster::block_on(instance.request_adapter(&Default::default())) {
        Ok(adapter) => Some(Renderer::new(&adapter, wgpu::TextureFormat::Rgba8Unorm).unwrap()),
        Err(cause) => {
            assert!(std::env::var_os("CI").is_none(), "CI needs a GPU adapter: {cause}");
            // The test harness would swallow `eprintln!`.
            std::io::Write::write_all(&mut std::io::stderr(), b"skipped: no GPU adapter\n").unwrap();
            None
        }
    }
}

fn read_back(renderer: &mut Renderer, canvas: &Canvas, scale: f32) -> Vec<u8> {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let target = textures::create(&renderer.device, [SIDE; 2], usage);
    renderer.draw(&[Layer { canvas, origin: [0; 2], scale, is_opaque: true }], &target);

    let buffer = renderer.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIDE * SIDE),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
    let mut encoder = renderer.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
    renderer.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    renderer.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

/// For each pixel, the greatest difference of a channel between the two back ends.
fn differences(renderer: &mut Renderer, scale: f32, draw: impl Fn(&mut Canvas)) -> Vec<u8> {
    let mut canvas = Canvas::new([SIDE as f32 / scale; 2]);
    canvas.clear(Color::hex(0x203040));
    draw(&mut canvas);
    let (gpu, cpu) = (read_back(renderer, &canvas, scale), canvas.render(scale).unwrap());
    let worst = |(a, b): (&[u8], &[u8])| (0..4).map(|i| a[i].abs_diff(b[i])).max().unwrap();
    gpu.chunks(4).zip(cpu.rgba().chunks(4)).map(worst).collect()
}

/// A coloured, partly see-through tile, then a white one, then a magenta one that must never show.
fn atlas() -> Atlas {
    let pixel = |x: u32, y: u32| match x / 8 {
        0 => [x as u8 * 32, y as u8 * 32, 200, [0, 128, 255, 255][(x / 2 + y / 2) as usize % 4]],
        1 => [255; 4],
        _ => [255, 0, 255, 255],
    };
    Atlas::new(Image::from_rgba([24, 8], (0..192).flat_map(|i| pixel(i % 24, i / 24)).collect()).unwrap())
        .unwrap()
}

#[test]
fn on_whole_pixels_the_back_ends_differ_by_rounding_alone() {
    let (Some(mut renderer), atlas) = (renderer(), atlas()) else { return };
    let tile = atlas.sprite([0, 0, 8, 8]);
    for scale in [1.0, 3.0] {
        let differences = differences(&mut renderer, scale, |canvas| {
            canvas.rect([2.0, 4.0], [50.0, 20.0], Color::hex(0xc08040).faded(0.6));
            canvas.sprite(tile.at([1.0, 1.0]));
            canvas.sprite(tile.at([11.0, 1.0]).flip_x(true).tint(Color::rgba(255, 128, 64, 200)));
            canvas.sprite(tile.at([21.0, 1.0]).flip_y(true).rotate(FRAC_PI_2).scale(2.0));
            canvas.text("Tick 42", Text::at([32.0, 26.0]).centered().color(Color::hex(0x80ff80)));
            canvas.offset([3.0, 40.0], |canvas| {
                canvas.clip([2.0, 2.0], [9.0, 9.0], |canvas| canvas.sprite(tile.scale(3.0)));
                // Enough to outgrow the first vertex buffer.
                (0..2000).for_each(|i| {
                    canvas.rect([20.0 + (i % 30) as f32, 0.0], [1.0, 9.0], Color::hex(i * 8191))
                });
            });
        });
        assert!(differences.iter().all(|&difference| difference <= 2), "at scale {scale}");
    }
}

#[test]
fn turned_and_round_shapes_differ_only_at_their_edges() {
    let (Some(mut renderer), atlas) = (renderer(), atlas()) else { return };
    let shapes = differences(&mut renderer, 3.0, |canvas| {
        canvas.line([3.3, 60.0], [58.0, 41.7], 1.5, Color::WHITE);
        canvas.circle([12.4, 14.9], 9.0, Color::hex(0xffcc00).faded(0.7));
        canvas.ring([44.0, 20.5], 14.0, 2.0, Color::hex(0x00ffcc));
    });
    assert!(shapes.iter().all(|&difference| difference <= 64));
    // The outlines are 1,010 pixels long. tiny-skia takes four samples down a pixel, the shader a distance.
    let visible = shapes.iter().filter(|&&difference| difference > 16).count();
    assert!(visible < 500, "{visible} pixels differ");

    let sprite = differences(&mut renderer, 3.0, |canvas| {
        canvas.sprite(atlas.sprite([0, 0, 8, 8]).centered([32.2, 31.6]).scale(5.0).rotate(0.6));
    });
    // The sprite covers 14,400 pixels.
    assert!(sprite.iter().filter(|&&difference| difference > 16).count() < 900);
}

#[test]
fn tiles_show_no_seam_and_nothing_of_their_neighbours_in_the_atlas() {
    let (Some(mut renderer), atlas) = (renderer(), atlas()) else { return };
    for step in 0..20 {
        let scale = 2.0 + step as f32 * 0.137;
        let mut canvas = Canvas::new([100.0; 2]);
        canvas.offset([step as f32 * -0.31, step as f32 * -0.125], |canvas| {
            for i in 0..196 {
                let corner = [i % 14, i / 14].map(|n| n as f32 * 8.0);
                canvas.sprite(atlas.sprite([8, 0, 8, 8]).at(corner).rotate(i as f32 * FRAC_PI_2));
            }
        });
        assert!(read_back(&mut renderer, &canvas, scale).iter().all(|&byte| byte >= 254), "at scale {scale}");
    }
}

#[test]
fn art_stays_crisp_and_moves_by_fractions_of_a_screen_pixel() {
    let Some(mut renderer) = renderer() else { return };
    let dot = Atlas::new(Image::from_rgba([3, 1], [[0; 4], [255; 4], [0; 4]].concat()).unwrap()).unwrap();
    let mut canvas = Canvas::new([48.0; 2]);
    canvas.sprite(dot.sprite([0, 0, 3, 1]).at([1.0 / 16.0, 0.0]));
    let row: Vec<_> = read_back(&mut renderer, &canvas, 4.0).into_iter().step_by(4).take(10).collect();
    let expected = [0, 0, 0, 0, 191, 255, 255, 255, 64, 0];
    assert!(row.iter().zip(expected).all(|(red, expected)| red.abs_diff(expected) <= 2), "{row:?}");
}

#[test]
fn the_back_ends_agree_on_a_true_type_font_and_under_a_camera() {
    let (Some(mut renderer), atlas) = (renderer(), atlas()) else { return };
    let font = tickwright_canvas::Font::from_ttf(dejavu::sans::regular(), 13.0).unwrap();
    let write = |canvas: &mut Canvas| canvas.text_in(&font, "Zoë Åse\nЖук Ω", Text::at([3.3, 4.6]));
    for scale in [1.0, 1.5, 3.0] {
        let text = differences(&mut renderer, scale, |canvas| {
            canvas.set_resolution(scale);
            write(canvas);
        });
        assert!(text.iter().all(|&difference| difference <= 3), "at {scale}: {:?}", text.iter().max());

        let camera = tickwright_canvas::Camera::at([32.0; 2]).look_at([20.0; 2]).zoom(1.3).rotate(0.5);
        let turned = differences(&mut renderer, scale, |canvas| {
            canvas.set_resolution(scale);
            canvas.camera(camera, |canvas| {
                canvas.rect([0.0, 20.0], [40.0, 20.0], Color::hex(0xc08040));
                canvas.sprite(atlas.sprite([8, 0, 8, 8]).at([22.0; 2]));
                canvas.circle([8.0, 30.0], 6.0, Color::WHITE);
                write(canvas);
            });
        });
        let far_apart = turned.iter().filter(|&&difference| difference > 100).count();
        assert!((far_apart as f32) < 30.0 * scale, "{far_apart} at {scale}");
    }
}
