//! Sound, from files and recipes to the mix.

mod files;
mod live;
mod mixing;
mod positions;
mod support;
mod synthesis;
