mod dim2;
mod dim3;
mod geometry;
mod support;
mod terrain;
