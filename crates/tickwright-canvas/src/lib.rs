//! A 2D draw list, with a CPU back end for PNG and GIF.
//!
//! A [`Canvas`] only records what to draw, in logical pixels with y pointing down. A back end turns
//! the list into pixels at any scale: `tickwright-window` on the GPU, or [`Canvas::render`] (feature
//! `cpu`) with no GPU or display.
//!
//! ```
//! use tickwright_canvas::{Canvas, Color, Text};
//!
//! let mut canvas = Canvas::new([160.0, 90.0]);
//! canvas.clear(Color::hex(0x102030));
//! canvas.rect([10.0, 70.0], [140.0, 4.0], Color::WHITE);
//! canvas.circle([80.0, 50.0], 6.0, Color::hex(0xffcc00));
//! canvas.text(format_args!("SCORE {}", 1200), Text::at([80.0, 8.0]).centered());
//!
//! # #[cfg(feature = "cpu")] {
//! let image = canvas.render(2.0)?;
//! assert_eq!(image.size(), [320, 180]);
//! assert_eq!(image.pixel([160, 100]), Some(Color::hex(0xffcc00)));
//! # }
//! # Ok::<(), tickwright_canvas::Error>(())
//! ```

#[cfg(feature = "cpu")]
mod animation;
mod atlas;
mod camera;
mod canvas;
mod color;
#[cfg(feature = "cpu")]
mod cpu;
mod error;
#[cfg(feature = "ttf")]
mod font;
mod image;
pub mod list;
mod pixel_font;
mod sprite;
mod text;

#[cfg(feature = "cpu")]
pub use animation::GifWriter;
pub use atlas::Atlas;
pub use camera::Camera;
pub use canvas::Canvas;
pub use color::Color;
pub use error::Error;
#[cfg(feature = "ttf")]
pub use font::Font;
pub use image::Image;
pub use sprite::Sprite;
pub use text::Text;
