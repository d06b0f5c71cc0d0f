//! Menus and other game UI.
