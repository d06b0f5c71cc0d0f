//! 2D and 3D physics.
