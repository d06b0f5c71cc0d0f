mod computer;
mod files;
mod link;
mod play;
mod processes;
mod rules;
mod support;
