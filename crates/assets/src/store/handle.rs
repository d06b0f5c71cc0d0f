use std::{cell::RefCell, fmt, marker::PhantomData, sync::OnceLock};

use fusee_base::{Result, Tree, hash_bytes, short_type_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Identifies a source (a file, a recipe or added data) by a hash that is the same in every run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct SourceId(pub u64);

/// The source of what lasts for one frame.
const FRAME: SourceId = SourceId(1);

impl Serialize for SourceId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        HandleScan::note(*self);
        serializer.serialize_newtype_struct("SourceId", &self.0)
    }
}

/// A [`Handle`] without its type.
#[doc(alias = "UntypedHandle")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetId {
    /// The file, recipe or data that the asset comes from.
    pub source: SourceId,
    /// 0 is the source's own asset. Other numbers are the parts that were built with it, such as a model's meshes:
    /// the hash of a part's name, or the position of one that has none.
    pub(super) part: u32,
}

impl AssetId {
    /// Reads the id from a tree that has the form of a handle.
    pub(super) fn in_tree(tree: &Tree) -> Option<Self> {
        let Tree::Struct(fields) = tree else { return None };
        let is_handle =
            matches!(&fields[..], [(first, _), (second, _)] if first == "source" && second == "part");
        if is_handle { tree.to().ok() } else { None }
    }
}

/// This bit is set in the number of a named part. The other bits are a hash of its type and its name.
const NAMED: u32 = 1 << 31;

/// The number that handles have for the part of this type and name.
pub fn number_of<T>(name: &str) -> u32 {
    hash_bytes(hash_bytes(0, short_type_name::<T>().as_bytes()), name.as_bytes()) as u32 | NAMED
}

pub fn is_position(number: u32) -> bool {
    (1..NAMED).contains(&number)
}

/// A reference to an asset in the [`Assets`](super::Assets) store.
///
/// A handle is `Copy` and serialisable, so it can be kept in the game's state. It is valid as soon as it is returned,
/// even while the asset is still loading, and it is the same in every run. It stands for a path and, for a part of a
/// file, that part's name, so it means the same after the file was exported again.
///
/// ```
/// use fusee::prelude::*;
///
/// #[derive(Serialize, Deserialize)]
/// struct Player {
///     face: Handle<Image>,
/// }
///
/// fn spawn(tick: &mut Tick) -> Player {
///     Player { face: tick.assets.load("player.png") }
/// }
/// ```
#[doc(alias("AssetReference", "RID", "Ref"))]
#[derive(Serialize)]
#[serde(bound = "", transparent)]
pub struct Handle<T> {
    id: AssetId,
    #[serde(skip)]
    kind: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(super) fn new(source: SourceId, part: u32) -> Self {
        Self::from_id(AssetId { source, part })
    }

    pub(super) fn from_id(id: AssetId) -> Self {
        Self { id, kind: PhantomData }
    }

    /// The handle of something that a frame holds in place of the store.
    #[doc(hidden)]
    pub fn of_frame(index: usize) -> Self {
        Self::new(FRAME, index as u32)
    }

    /// The index that [`of_frame`](Self::of_frame) was given, if it made this handle.
    #[doc(hidden)]
    #[inline]
    pub fn index_in_frame(self) -> Option<usize> {
        (self.id.source == FRAME).then_some(self.id.part as usize)
    }

    /// The handle without its type, which can be sorted or used as a key.
    pub fn id(self) -> AssetId {
        self.id
    }
}

// These are not derived, since deriving would require the same traits of `T`.
impl<T> Copy for Handle<T> {}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Looks up the text for a handle. The first store sets it.
pub static DESCRIBE: OnceLock<fn(AssetId) -> Option<String>> = OnceLock::new();

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match DESCRIBE.get().and_then(|describe| describe(self.id)) {
            Some(text) => write!(formatter, "Handle({text})"),
            None => write!(formatter, "Handle({:016x}/{})", self.id.source.0, self.id.part),
        }
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() || RESOLVER.with_borrow(Option::is_none) {
            return AssetId::deserialize(deserializer).map(Self::from_id);
        }
        let text = String::deserialize(deserializer)?;
        let (resolve, mut sources) = RESOLVER.take().expect("it was just found");
        let id = resolve(&text, short_type_name::<T>(), number_of::<T>);
        sources.extend(id.iter().map(|id| id.source));
        RESOLVER.set(Some((resolve, sources)));
        id.map(Self::from_id).map_err(de::Error::custom)
    }
}

/// Turns a reference into an id, given the name of the wanted type and the function that numbers parts of that type.
type Resolver = Box<dyn Fn(&str, &str, fn(&str) -> u32) -> Result<AssetId>>;

/// Runs `deserialize`, during which handles are read from text. It also returns their sources.
pub fn resolving<T>(resolver: Resolver, deserialize: impl FnOnce() -> T) -> (T, Vec<SourceId>) {
    struct Outer(Option<(Resolver, Vec<SourceId>)>);

    impl Drop for Outer {
        fn drop(&mut self) {
            RESOLVER.set(self.0.take());
        }
    }

    let _outer = Outer(RESOLVER.replace(Some((resolver, Vec::new()))));
    let value = deserialize();
    (value, RESOLVER.take().map(|(_, sources)| sources).unwrap_or_default())
}

thread_local! {
    /// The resolver that is in use, and the sources that it has given.
    static RESOLVER: RefCell<Option<(Resolver, Vec<SourceId>)>> = const { RefCell::new(None) };
    /// How many scans are under way, and what they have found. serde has no argument that could carry this.
    static SCANS: RefCell<(usize, Vec<SourceId>)> = const { RefCell::new((0, Vec::new())) };
}

/// Collects the handles in whatever this thread serialises while the scan lives.
pub struct HandleScan {
    start: usize,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl HandleScan {
    /// Starts a scan.
    pub fn start() -> Self {
        SCANS.with_borrow_mut(|(scans, found)| {
            *scans += 1;
            Self { start: found.len(), stays_on_its_thread: PhantomData }
        })
    }

    /// Lists the sources of the handles that were found so far, each once.
    pub fn sources(&self) -> Vec<SourceId> {
        let mut sources = SCANS.with_borrow(|(_, found)| found[self.start..].to_vec());
        sources.sort_unstable();
        sources.dedup();
        sources.shrink_to_fit();
        sources
    }

    fn note(source: SourceId) {
        SCANS.with_borrow_mut(|(scans, found)| {
            if *scans > 0 {
                found.push(source);
            }
        });
    }
}

impl Drop for HandleScan {
    fn drop(&mut self) {
        SCANS.with_borrow_mut(|(scans, found)| {
            *scans -= 1;
            found.truncate(self.start);
        });
    }
}
