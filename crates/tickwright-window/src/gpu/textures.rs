//! Atlases on the GPU: each is uploaded when first drawn, and let go when long unused.

use tickwright_canvas::{Atlas, Color, Image};

/// Frames for which an unused atlas is kept.
const GRACE: u32 = 600;

pub(super) struct Textures {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Bound for batches that have no sprite, since the pipeline always wants a texture.
    blank: Atlas,
    uploaded: Vec<Uploaded>,
}

struct Uploaded {
    atlas: Atlas,
    binding: wgpu::BindGroup,
    idle_frames: u32,
}

impl Textures {
    pub(super) fn new(device: &wgpu::Device, layout: wgpu::BindGroupLayout) -> Self {
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let blank = Image::from_rgba([1, 1], vec![0; 4]).and_then(Atlas::new).expect("a pixel is four bytes");
        Self { layout, sampler, blank, uploaded: Vec::new() }
    }

    pub(super) fn begin_frame(&mut self) {
        self.uploaded.retain_mut(|entry| {
            entry.idle_frames += 1;
            entry.idle_frames <= GRACE
        });
    }

    pub(super) fn binding(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        atlas: Option<&Atlas>,
    ) -> wgpu::BindGroup {
        let atlas = atlas.unwrap_or(&self.blank);
        if let Some(entry) = self.uploaded.iter_mut().find(|entry| entry.atlas == *atlas) {
            entry.idle_frames = 0;
            return entry.binding.clone();
        }
        let view = upload(device, queue, atlas.image()).create_view(&Default::default());
        let binding = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        self.uploaded.push(Uploaded { atlas: atlas.clone(), binding: binding.clone(), idle_frames: 0 });
        binding
    }
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, image: &Image) -> wgpu::Texture {
    // Premultiplied, or filtering would pull the colour of invisible pixels into a sprite's edge.
    let pixels = image.rgba().as_chunks().0.iter();
    let bytes: Vec<u8> = pixels.flat_map(|&[r, g, b, a]| Color::rgba(r, g, b, a).premultiplied()).collect();
    let texture =
        create(device, image.size(), wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST);
    let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * texture.width()), ..Default::default() };
    queue.write_texture(texture.as_image_copy(), &bytes, rows, texture.size());
    texture
}

pub(super) fn create(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
