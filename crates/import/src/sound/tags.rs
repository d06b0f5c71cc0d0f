//! The named text values of a file: Vorbis comments, ID3's TXXX frames and iTunes's freeform tags.

use std::io::Cursor;

use symphonia::{
    core::{
        io::MediaSourceStream,
        meta::{Metadata, MetadataReader, MetadataRevision, RawValue},
    },
    default::meta::Id3v2Reader,
};

/// Values by name. A name is kept in capitals and without separators, so `loop_start` is `LOOPSTART`.
#[derive(Default)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    pub fn read(mut metadata: Metadata, id3: Option<&[u8]>) -> Self {
        let mut tags = Self::default();
        while let Some(revision) = metadata.pop() {
            tags.add(&revision);
        }
        if let Some(revision) = metadata.current() {
            tags.add(revision);
        }
        if let Some(revision) = id3.and_then(read_id3) {
            tags.add(&revision);
        }
        tags
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    fn add(&mut self, revision: &MetadataRevision) {
        let of_tracks = revision.per_track.iter().flat_map(|track| &track.metadata.tags);
        for tag in revision.media.tags.iter().chain(of_tracks).map(|tag| &tag.raw) {
            let name = match (tag.key.as_str(), tag.sub_fields.as_deref()) {
                ("TXXX" | "TXX", Some([description, ..])) => description.value.to_string(),
                (key, _) => key.rsplit(':').next().unwrap_or(key).into(),
            };
            if let RawValue::String(_) | RawValue::StringList(_) = tag.value {
                let name = name.replace(['_', '-', ' '], "").to_ascii_uppercase();
                self.0.push((name, tag.value.to_string().trim().into()));
            }
        }
    }
}

/// A damaged tag is passed over, since it spoils no samples.
fn read_id3(bytes: &[u8]) -> Option<MetadataRevision> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    Some(Id3v2Reader::try_new(stream, Default::default()).ok()?.read_all().ok()?.revision)
}
