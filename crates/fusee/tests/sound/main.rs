//! Sound, from files and recipes to the mix.

mod files;
mod formats;
mod live;
mod loops;
mod mixing;
mod positions;
mod seeking;
mod support;
mod synthesis;
