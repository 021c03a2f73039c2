use std::error::Error;

use tickwright_window::prelude::*;

use crate::rules::{Hopper, SIZE};

fn shapes(canvas: &mut Canvas, atlas: &Atlas, position: [f32; 2], score: u32) {
    canvas.clear(Color::hex(0x141b26));
    canvas.rect([0.0, 168.0], [320.0, 12.0], Color::hex(0x3f7d5a));
    canvas.sprite(atlas.sprite([16, 0, 16, 16]).centered(position));
    canvas.text(format_args!("SCORE {score}"), Text::at([316.0, 4.0]).right());
}

fn camera(frame: Frame<Hopper>, canvas: &mut Canvas) {
    let frog = frame.blend(|world| world.frog.position);
    canvas.camera(Camera::at(SIZE).look_at(frog).zoom(2.0), |canvas| {
        canvas.circle(frog, 6.0, Color::WHITE);
    });
}

fn picture(canvas: &Canvas) -> Result<(), Box<dyn Error>> {
    std::fs::write("shot.png", canvas.render(3.0)?.to_png())?;
    Ok(())
}
