//! The window's swap chain, and its recovery when the system takes it away.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::{Layer, Renderer, no_gpu};
use crate::Error;

/// All that draws to one window. When it [is lost](Self::loss), drop it and make another.
pub(crate) struct Screen {
    /// The hidden buffer that the next picture is drawn on. It has to go before its surface.
    buffer: Option<wgpu::SurfaceTexture>,
    renderer: Renderer,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    can_skip_vsync: bool,
    /// DirectX 12 gives out another buffer only for one that was presented. After dropping one, the next wait would last
    /// a second. Wayland is the opposite: it may forbid a picture of the former size.
    must_present_buffer: bool,
}

impl Screen {
    pub(crate) fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        let surface = instance.create_surface(window.clone()).map_err(no_gpu)?;
        let mut first_failure = None;
        for adapter in adapters_in_order(&instance, &surface)? {
            match set_up(&adapter, &surface) {
                Ok((renderer, config)) => {
                    let present_modes = surface.get_capabilities(&adapter).present_modes;
                    return Ok(Self {
                        buffer: None,
                        renderer,
                        window,
                        surface,
                        config,
                        is_configured: false,
                        can_skip_vsync: present_modes.contains(&wgpu::PresentMode::Immediate)
                            || present_modes.contains(&wgpu::PresentMode::Mailbox),
                        must_present_buffer: adapter.get_info().backend == wgpu::Backend::Dx12,
                    });
                }
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Err(first_failure.unwrap_or_else(|| no_gpu("none suits the window")))
    }

    /// Why the surface or the device stopped working, if one did.
    pub(crate) fn loss(&self) -> Option<&str> {
        self.renderer.loss.get().map(String::as_str)
    }

    /// A window larger than the GPU's largest texture is drawn smaller by this much, and the system stretches it.
    pub(crate) fn shrink(&self, [width, height]: [u32; 2]) -> f32 {
        (self.renderer.device.limits().max_texture_dimension_2d as f32 / width.max(height) as f32).min(1.0)
    }

    /// Waits for a buffer for a window of this size, unless one is held. `queue` pictures may wait for the display.
    pub(crate) fn acquire(&mut self, size: [u32; 2], vsync: bool, queue: u32) {
        if self.must_present_buffer && self.buffer.is_some() {
            return;
        }
        let [width, height] = size.map(|side| ((side as f32 * self.shrink(size)) as u32).max(1));
        let waits = vsync || !self.can_skip_vsync;
        let mode = if waits { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let config = &mut self.config;
        let wanted = (width, height, mode, queue);
        if (config.width, config.height, config.present_mode, config.desired_maximum_frame_latency) != wanted
        {
            config.width = width;
            config.height = height;
            config.present_mode = mode;
            config.desired_maximum_frame_latency = queue;
            self.buffer = None;
            self.is_configured = false;
        }
        if self.buffer.is_some() {
            return;
        }
        if !self.is_configured {
            self.surface.configure(&self.renderer.device, config);
        }
        if self.loss().is_some() {
            return;
        }
        (self.buffer, self.is_configured) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated => (None, false),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.renderer.loss.get_or_init(|| "the window's surface was lost".to_owned());
                (None, false)
            }
        };
    }

    pub(crate) fn draw(&mut self, layers: &[Layer<'_>]) {
        if let Some(buffer) = &self.buffer {
            self.renderer.draw(layers, &buffer.texture);
        }
    }

    /// Swaps the buffer onto the screen, and returns whether there was one and that worked.
    pub(crate) fn present(&mut self) -> bool {
        let Some(buffer) = self.buffer.take() else { return false };
        // On Wayland the driver would wait in the next present, deaf to input, and for ever if the window is hidden.
        // This moves the wait into the event loop.
        if self.config.present_mode == wgpu::PresentMode::Fifo {
            self.window.pre_present_notify();
        }
        self.renderer.queue.present(buffer);
        self.loss().is_none()
    }
}

fn set_up(
    adapter: &wgpu::Adapter,
    surface: &wgpu::Surface,
) -> Result<(Renderer, wgpu::SurfaceConfiguration), Error> {
    let mut config =
        surface.get_default_config(adapter, 1, 1).ok_or_else(|| no_gpu("none suits the window"))?;
    // An sRGB format would blend in linear light, unlike the CPU back end and paint programs.
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    let formats = surface.get_capabilities(adapter).formats;
    config.format = formats
        .into_iter()
        .find(|format| plain.contains(format))
        .ok_or_else(|| no_gpu("none has 8-bit colour"))?;
    Ok((Renderer::new(adapter, config.format)?, config))
}

/// The system's first choice and then the others, with all that draw in software last. A driver may list an adapter
/// that it cannot open.
fn adapters_in_order(
    instance: &wgpu::Instance,
    surface: &wgpu::Surface,
) -> Result<Vec<wgpu::Adapter>, Error> {
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        compatible_surface: Some(surface),
        ..Default::default()
    };
    // Only WebGPU answers later. WebGL 2 answers at once, so this does not block a browser.
    let first = pollster::block_on(instance.request_adapter(&wanted)).map_err(no_gpu)?;
    // A page has only one.
    if cfg!(target_arch = "wasm32") {
        return Ok(vec![first]);
    }
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.is_surface_supported(surface));
    adapters.insert(0, first);
    adapters.sort_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu);
    Ok(adapters)
}
