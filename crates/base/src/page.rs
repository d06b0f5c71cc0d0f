//! What the page around a web build does for it. `page.js` of the `fusee` tool is the other side.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = fuseePage)]
extern "C" {
    /// What a command line would hold.
    pub fn flags() -> Vec<String>;
    /// The width and the height that the canvas will have, in the screen's pixels.
    #[wasm_bindgen(js_name = viewSize)]
    pub fn view_size() -> Vec<u32>;
    /// Whether the player has done anything that lets a page make sound.
    #[wasm_bindgen(js_name = allowsSound)]
    pub fn allows_sound() -> bool;
    /// Names the tab.
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// Shows a message in place of the game. Only the first counts.
    pub fn end(message: &str);
    /// To the browser's console, as standard output.
    pub fn print(line: &str);
    /// The same as standard error.
    pub fn log(line: &str);

    pub(crate) fn size(path: &str) -> Option<u32>;
    pub(crate) fn read(path: &str) -> Option<Vec<u8>>;
    /// Gives the cause if it fails.
    pub(crate) fn write(path: &str, bytes: &[u8]) -> Option<String>;
    pub(crate) fn remove(path: &str);
    #[wasm_bindgen(js_name = namesIn)]
    pub(crate) fn names_in(folder: &str) -> Vec<String>;
}
