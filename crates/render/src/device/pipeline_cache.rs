//! Keeps what the driver has compiled on disk, where the driver offers it.

use std::cell::OnceCell;

use fusee_assets::Cache;

const KIND: &str = "pipelines";
/// Edits of a game's shaders leave their old pipelines behind, so a cache that has outgrown this starts anew.
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct PipelineCache(OnceCell<Option<Opened>>);

struct Opened {
    driver: wgpu::PipelineCache,
    disk: Cache,
    key: String,
    bytes_read: usize,
}

impl PipelineCache {
    /// Reads what an earlier run has left, if this is the first call.
    pub fn open(&self, adapter: &wgpu::Adapter, device: &wgpu::Device, disk: &Cache) {
        self.0.get_or_init(|| {
            let is_offered = device.features().contains(wgpu::Features::PIPELINE_CACHE);
            let key = wgpu::util::pipeline_cache_key(&adapter.get_info()).filter(|_| is_offered)?;
            let data = disk.read_local(KIND, &key).filter(|data| data.len() < MOST_BYTES);
            let descriptor =
                wgpu::PipelineCacheDescriptor { label: None, data: data.as_deref(), fallback: true };
            #[expect(unsafe_code, reason = "a driver trusts the data")]
            // SAFETY: the data came from `get_data` on this machine, and has matched its checksum.
            let driver = unsafe { device.create_pipeline_cache(&descriptor) };
            Some(Opened { driver, disk: disk.clone(), key, bytes_read: data.map_or(0, |data| data.len()) })
        });
    }

    pub fn get(&self) -> Option<wgpu::PipelineCache> {
        Some(self.0.get()?.as_ref()?.driver.clone())
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        if let Some(data) = self.driver.get_data().filter(|data| data.len() != self.bytes_read) {
            self.disk.write_local(KIND, &self.key, data);
        }
    }
}
