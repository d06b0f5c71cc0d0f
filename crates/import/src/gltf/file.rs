//! A parsed file with its buffers.

use std::{borrow::Cow, collections::BTreeSet, sync::OnceLock};

use fusee_assets::{Builder, limits::Limits};
use fusee_base::{Context, Result};

use super::{
    container, damaged, item, json,
    uri::{self, UriContents},
};

pub struct File<'a> {
    pub json: json::Root,
    pub limits: Limits,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each buffer view that is compressed, its data from the time when it is first read.
    decoded: Vec<OnceLock<Result<Vec<u32>>>>,
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], builder: &mut Builder) -> Result<Self> {
        let (mut json, mut binary_chunk) = container::parse(bytes, builder)?;
        let limits = Limits::default();
        for view in json.buffer_views.iter().filter(|view| view.extensions.meshopt().is_some()) {
            limits.bytes.spend(view.byte_length)?;
        }
        let (mut buffers, fallbacks) = (Vec::new(), fallback_buffers(&json));
        // All buffers are looked for first, so that each one that is missing is noted.
        let follow = |(index, buffer): (usize, &mut json::Buffer)| {
            // A data URI is larger than its data, so it is not kept.
            let uri = buffer.uri.take().filter(|_| !fallbacks.contains(&index))?;
            Some(uri::follow(&uri, "buffer", index, builder))
        };
        let targets: Vec<_> = json.buffers.iter_mut().enumerate().map(follow).collect();
        for (index, (buffer, target)) in json.buffers.iter().zip(targets).enumerate() {
            if fallbacks.contains(&index) {
                buffers.push(Cow::default());
                continue;
            }
            let data: Cow<[u8]> = match target.transpose()? {
                Some(UriContents::Data(data)) => data.into(),
                Some(UriContents::File { path, bytes }) => {
                    limits.bytes.spend(bytes)?;
                    builder.read(&path).about(format_args!("buffer {path:?}"))?.into()
                }
                None => binary_chunk.take().unwrap_or_default().into(),
            };
            let (held, declared) = (data.len(), buffer.byte_length);
            if held < declared {
                return Err(damaged(format!("buffer {index} is cut short, at {held} of {declared} bytes")));
            }
            buffers.push(data);
        }
        let decoded = json.buffer_views.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { json, limits, buffers, decoded })
    }

    /// Returns the bytes of a buffer view, and its stride.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        let within = |buffer, offset: usize, length: usize| {
            let bytes = item(&self.buffers, buffer, "buffer")?.get(offset..).and_then(|it| it.get(..length));
            bytes.ok_or_else(|| damaged(format!("buffer view {index} reaches past the end of its buffer")))
        };
        #[cfg(feature = "meshopt")]
        if let Some((source, buffer)) = view.extensions.meshopt() {
            let compressed = within(buffer, source.byte_offset, source.byte_length)?;
            let decode = || super::meshopt::decode(source, compressed, view.byte_length);
            return match self.decoded[index].get_or_init(decode) {
                Ok(words) => Ok((&bytemuck::cast_slice(words)[..view.byte_length], view.byte_stride)),
                Err(error) => Err(format!("buffer view {index}: {error}").into()),
            };
        }
        Ok((within(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride))
    }

    /// Frees the data of compressed views. One that is read again is decoded again.
    pub fn free_decoded(&mut self) {
        self.decoded.fill_with(OnceLock::new);
    }
}

/// Finds the buffers that only stand in for compressed views. They need not exist.
fn fallback_buffers(json: &json::Root) -> BTreeSet<usize> {
    let (mut named, mut read) = (BTreeSet::new(), BTreeSet::new());
    for view in &json.buffer_views {
        named.insert(view.buffer);
        read.insert(view.extensions.meshopt().map_or(view.buffer, |(_, buffer)| buffer));
    }
    &named - &read
}
