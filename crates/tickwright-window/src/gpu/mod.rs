//! The GPU back end: one pipeline of instanced quads, within the limits of WebGL 2.

mod quad;
mod surface;
#[cfg(test)]
mod tests;
mod textures;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use tickwright_canvas::{Atlas, Canvas, list::first_pixel};

use crate::{Error, ErrorKind};
use quad::{Projection, Quad};
pub(crate) use surface::Screen;
use textures::Textures;

/// A canvas, and where it goes on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    pub(crate) canvas: &'a Canvas,
    /// The top left corner, in screen pixels.
    pub(crate) origin: [u32; 2],
    /// Screen pixels to each logical pixel.
    pub(crate) scale: f32,
    /// Whether the canvas's background is drawn, or the layers below show through.
    pub(crate) is_opaque: bool,
}

struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    textures: Textures,
    buffer: wgpu::Buffer,
    quads: Vec<Quad>,
    calls: Vec<DrawCall>,
    /// Why the device stopped working, if it did.
    loss: Arc<OnceLock<String>>,
}

struct DrawCall {
    atlas: wgpu::BindGroup,
    /// Left, top, right and bottom, in screen pixels.
    scissor: [u32; 4],
    quads: Range<u32>,
}

impl Renderer {
    fn new(adapter: &wgpu::Adapter, format: wgpu::TextureFormat) -> Result<Self, Error> {
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let wanted = wgpu::DeviceDescriptor { required_limits, memory_hints, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(no_gpu)?;
        let loss = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (loss.clone(), loss.clone());
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(cause)));
        // wgpu would panic, even for a window that was resized while its swap chain was being made.
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));

        let module = &device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        let target = wgpu::ColorTargetState {
            format,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("quads"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(Quad::LAYOUT)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        if let Some(cause) = loss.get() {
            return Err(no_gpu(cause));
        }
        let textures = Textures::new(&device, pipeline.get_bind_group_layout(0));
        let buffer = quad_buffer(&device, 1 << 16);
        Ok(Self { device, queue, pipeline, textures, buffer, quads: Vec::new(), calls: Vec::new(), loss })
    }

    /// Draws the layers, from back to front, over black.
    fn draw(&mut self, layers: &[Layer<'_>], target: &wgpu::Texture) {
        self.quads.clear();
        self.calls.clear();
        self.textures.begin_frame();
        for layer in layers {
            self.add_layer(layer, [target.width(), target.height()]);
        }
        let bytes: &[u8] = bytemuck::cast_slice(&self.quads);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = quad_buffer(&self.device, bytes.len().next_power_of_two());
        }
        self.queue.write_buffer(&self.buffer, 0, bytes);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.buffer.slice(..));
        for DrawCall { atlas, scissor: [left, top, right, bottom], quads } in &self.calls {
            pass.set_bind_group(0, atlas, &[]);
            pass.set_scissor_rect(*left, *top, right - left, bottom - top);
            pass.draw(0..4, quads.clone());
        }
        // On WebGL the last scissor stays set, and would crop the copy to the screen.
        pass.set_scissor_rect(0, 0, target.width(), target.height());
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn add_layer(&mut self, &Layer { canvas, origin, scale, is_opaque }: &Layer<'_>, screen: [u32; 2]) {
        let projection = Projection::new(origin, scale, screen);
        let scissor = |clip: [f32; 4]| {
            std::array::from_fn(|i| {
                first_pixel(clip[i] * scale).saturating_add(origin[i % 2]).min(screen[i % 2])
            })
        };
        if is_opaque {
            let size @ [width, height] = canvas.size();
            let background = projection.rect([0.0; 2], size, canvas.background());
            self.add_call(None, scissor([0.0, 0.0, width, height]), [background].into_iter());
        }
        for batch in canvas.batches() {
            let quads = batch.shapes.iter().filter_map(|shape| projection.shape(shape));
            self.add_call(batch.atlas, scissor(batch.clip), quads);
        }
    }

    fn add_call(&mut self, atlas: Option<&Atlas>, scissor: [u32; 4], quads: impl Iterator<Item = Quad>) {
        if scissor[0] < scissor[2] && scissor[1] < scissor[3] {
            let start = self.quads.len() as u32;
            self.quads.extend(quads);
            let atlas = self.textures.binding(&self.device, &self.queue, atlas);
            self.calls.push(DrawCall { atlas, scissor, quads: start..self.quads.len() as u32 });
        }
    }
}

fn quad_buffer(device: &wgpu::Device, bytes: usize) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("quads"),
        size: bytes as u64,
        usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn no_gpu(cause: impl std::fmt::Display) -> Error {
    let message = if cfg!(target_arch = "wasm32") {
        "This game needs WebGL 2, which this browser lacks or has turned off. \
         Try a newer browser, or turn on its hardware acceleration."
            .to_owned()
    } else {
        let wayland = if cfg!(target_os = "linux") { ", which on Wayland also needs XWayland" } else { "" };
        format!("no graphics driver can draw here; install one for Vulkan, or for OpenGL{wayland} ({cause})")
    };
    Error::new(ErrorKind::NoGpu, message)
}
