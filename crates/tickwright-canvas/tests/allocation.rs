//! Drawing a frame asks the allocator for nothing once the canvas is warm.

use tickwright_canvas::{Atlas, Canvas, Color, Image, Text};

#[test]
fn only_the_first_of_a_hundred_frames_allocates() {
    let atlas = Atlas::new(Image::from_rgba([1, 1], vec![255; 4]).unwrap()).unwrap();
    let mut canvas = Canvas::new([64.0, 64.0]);
    let mut allocations = |frame: u32| {
        let draw = || {
            canvas.reset([64.0, 64.0]);
            canvas.clip([1.0; 2], [9.0; 2], |canvas| {
                canvas.sprite(atlas.sprite([0, 0, 1, 1]).rotate(frame as f32))
            });
            canvas.offset([2.0; 2], |canvas| canvas.circle([4.0; 2], 2.0, Color::WHITE));
            canvas.text(format_args!("frame {frame:03}"), Text::at([32.0; 2]).centered());
        };
        allocation_counter::measure(draw).count_total
    };
    assert!(allocations(0) > 0);
    assert_eq!((1..100).map(allocations).sum::<u64>(), 0);
}
