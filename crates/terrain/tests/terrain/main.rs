mod detail;
mod edits;
mod layers;
mod plants;
mod queries;
mod support;
