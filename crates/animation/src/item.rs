//! The ways in which a game says which clips, nodes and morph targets it means.

use std::fmt;

/// A clip, node (bone) or morph target of a model, given by its name or by its index, as a `usize`.
///
/// A name means the first item that has it.
pub trait ModelItem {
    /// Returns the name or the index.
    fn key(&self) -> ItemKey<'_>;
}

/// The name or the index that a [`ModelItem`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKey<'a> {
    /// The item's name in the model.
    Name(&'a str),
    /// The item's position in the model's list, counted from 0.
    Index(usize),
}

impl fmt::Display for ItemKey<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "{name:?}"),
            Self::Index(index) => write!(formatter, "{index}"),
        }
    }
}

impl ModelItem for usize {
    #[inline]
    fn key(&self) -> ItemKey<'_> {
        ItemKey::Index(*self)
    }
}

impl ModelItem for str {
    #[inline]
    fn key(&self) -> ItemKey<'_> {
        ItemKey::Name(self)
    }
}

impl ModelItem for String {
    #[inline]
    fn key(&self) -> ItemKey<'_> {
        ItemKey::Name(self)
    }
}

impl<T: ModelItem + ?Sized> ModelItem for &T {
    #[inline]
    fn key(&self) -> ItemKey<'_> {
        (**self).key()
    }
}

/// The node that [`Animator::set_root`](crate::Animator::set_root) takes: a [`ModelItem`], or an `Option<usize>`.
pub trait RootNode {
    /// Returns the node's name or index, or `None` for no node.
    fn node(&self) -> Option<ItemKey<'_>>;
}

impl<T: ModelItem> RootNode for T {
    fn node(&self) -> Option<ItemKey<'_>> {
        Some(self.key())
    }
}

// With a second kind of `Option`, the type of a bare `None` could not be inferred.
impl RootNode for Option<usize> {
    fn node(&self) -> Option<ItemKey<'_>> {
        self.as_ref().map(usize::key)
    }
}

/// The nodes of a bone mask: any collection or iterator of indices, one name, an array of up to 16 names, or a
/// borrowed list of names.
pub trait MaskNodes<K> {
    /// Lists the nodes.
    fn nodes(self) -> impl Iterator<Item = K>;
}

impl<I: IntoIterator<Item = usize>> MaskNodes<usize> for I {
    fn nodes(self) -> impl Iterator<Item = usize> {
        self.into_iter()
    }
}

impl<'a> MaskNodes<&'a str> for &'a str {
    fn nodes(self) -> impl Iterator<Item = &'a str> {
        std::iter::once(self)
    }
}

impl<'a, K: 'a, L: ?Sized> MaskNodes<&'a K> for &'a L
where
    &'a L: IntoIterator<Item = &'a K>,
{
    fn nodes(self) -> impl Iterator<Item = &'a K> {
        self.into_iter()
    }
}

/// The stops of a blend space, each a value and a clip: a slice, a `Vec` or an array. An array with names has up to 16.
pub trait BlendStops<K> {
    /// Returns the stops.
    fn stops(&self) -> &[(f32, K)];
}

impl<S: AsRef<[(f32, usize)]> + ?Sized> BlendStops<usize> for S {
    fn stops(&self) -> &[(f32, usize)] {
        self.as_ref()
    }
}

macro_rules! stops_of_names {
    ($($name:ty => $list:ty),*) => {$(
        impl<'a> BlendStops<$name> for $list {
            fn stops(&self) -> &[(f32, $name)] {
                self
            }
        }
    )*};
}

stops_of_names!(&'a str => [(f32, &'a str)], &'a str => &[(f32, &'a str)], &'a str => Vec<(f32, &'a str)>);
stops_of_names!(String => [(f32, String)], String => Vec<(f32, String)>);

/// Arrays of names start at length 1, so that the item type of an empty `[]` is inferred as an index.
macro_rules! arrays_of_names {
    ($($length:literal)*) => {$(
        stops_of_names!(&'a str => [(f32, &'a str); $length]);

        impl<'a> MaskNodes<&'a str> for [&'a str; $length] {
            fn nodes(self) -> impl Iterator<Item = &'a str> {
                self.into_iter()
            }
        }
    )*};
}

arrays_of_names!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
