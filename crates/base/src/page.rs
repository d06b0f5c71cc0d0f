//! The functions that the page around a web build provides. `page.js` of the `fusee` tool implements them.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = fuseePage)]
extern "C" {
    /// Returns the game's flags, in place of a command line.
    pub fn flags() -> Vec<String>;
    /// The width and the height that the canvas will have, in the screen's pixels.
    #[wasm_bindgen(js_name = viewSize)]
    pub fn view_size() -> Vec<u32>;
    /// Whether the player has done anything that lets a page make sound.
    #[wasm_bindgen(js_name = allowsSound)]
    pub fn allows_sound() -> bool;
    /// Sets the title of the tab.
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    /// Shows a message in place of the game. Only the first message counts.
    pub fn end(message: &str);
    /// Writes to the browser's console, in place of standard output.
    pub fn print(line: &str);
    /// Writes to the browser's console, in place of standard error.
    pub fn log(line: &str);
    /// Puts text on the system's clipboard.
    pub fn copy(text: &str);
    /// Asks the player for a line of text, which is how a page can take what they paste.
    pub fn ask(question: &str) -> Option<String>;

    /// Starts a WebTransport session with the server whose certificate has this hash, and returns its number.
    pub fn connect(url: &str, certificate: &[u8]) -> u32;
    /// Sends bytes on a session's stream, or as a datagram.
    pub fn send(session: u32, bytes: &[u8], on_stream: bool);
    /// Returns what has arrived next. A last byte says what it is: 0 for a datagram, 1 for a piece of the stream, and 2
    /// for the reason why the session has closed.
    pub fn receive(session: u32) -> Option<Vec<u8>>;
    /// Closes a session once its stream has been sent.
    pub fn disconnect(session: u32);

    pub(crate) fn size(path: &str) -> Option<u32>;
    pub(crate) fn read(path: &str) -> Option<Vec<u8>>;
    /// Writes a file, and returns the cause if that fails.
    pub(crate) fn write(path: &str, bytes: &[u8]) -> Option<String>;
    pub(crate) fn remove(path: &str);
    #[wasm_bindgen(js_name = namesIn)]
    pub(crate) fn names_in(folder: &str) -> Vec<String>;
}
