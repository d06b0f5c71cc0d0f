mod detail;
mod edits;
mod layers;
mod queries;
mod support;
