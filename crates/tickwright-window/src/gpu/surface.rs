//! The window's swap chain, and its recovery when the system takes it away.

use std::sync::{Arc, OnceLock};

use wgpu::CurrentSurfaceTexture;
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::{Layer, Renderer, no_gpu};
use crate::Error;

/// All that draws to one window. When it [is lost](Self::loss), drop it and make another.
pub(crate) struct Screen {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    loss: Arc<OnceLock<String>>,
}

/// The hidden buffer that the next picture is drawn on.
pub(crate) struct BackBuffer(wgpu::SurfaceTexture);

impl Screen {
    pub(crate) fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        let surface = instance.create_surface(window).map_err(no_gpu)?;
        let wanted = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        // Only WebGPU answers later. WebGL 2 answers at once, so this does not block a browser.
        let adapter = pollster::block_on(instance.request_adapter(&wanted)).map_err(no_gpu)?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| no_gpu("none suits the window"))?;
        // An sRGB format would blend in linear light, unlike the CPU back end and paint programs.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = formats
            .into_iter()
            .find(|format| plain.contains(format))
            .ok_or_else(|| no_gpu("none has 8-bit colour"))?;
        let renderer = Renderer::new(&adapter, config.format)?;

        let loss = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (loss.clone(), loss.clone());
        renderer.device.set_device_lost_callback(move |_, cause| drop(on_loss.set(cause)));
        // wgpu would panic, even for a window that was resized while its swap chain was being made.
        renderer.device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        Ok(Self { renderer, surface, config, is_configured: false, loss })
    }

    /// Why the surface or the device stopped working, if one did.
    pub(crate) fn loss(&self) -> Option<&str> {
        self.loss.get().map(String::as_str)
    }

    /// The most pixels that a side of the picture can have.
    pub(crate) fn max_side(&self) -> u32 {
        self.renderer.device.limits().max_texture_dimension_2d
    }

    /// Waits for a buffer of this size. `None` means that this frame cannot be shown.
    pub(crate) fn acquire(&mut self, [width, height]: [u32; 2], vsync: bool) -> Option<BackBuffer> {
        let mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let config = &mut self.config;
        if !self.is_configured || (config.width, config.height, config.present_mode) != (width, height, mode)
        {
            (config.width, config.height, config.present_mode) = (width, height, mode);
            self.surface.configure(&self.renderer.device, config);
        }
        if self.loss().is_some() {
            return None;
        }
        let (texture, is_configured) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated => (None, false),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.loss.get_or_init(|| "the window's surface was lost".to_owned());
                (None, false)
            }
        };
        self.is_configured = is_configured;
        texture.map(BackBuffer)
    }

    pub(crate) fn draw(&mut self, buffer: &BackBuffer, layers: &[Layer<'_>]) {
        self.renderer.draw(layers, &buffer.0.texture);
    }

    /// Swaps the buffer onto the screen. With vsync, some drivers wait here rather than in `acquire`.
    pub(crate) fn present(&self, buffer: BackBuffer) {
        self.renderer.queue.present(buffer.0);
    }
}
