//! Checks that the engine takes no memory from the heap in a steady frame. wgpu, the driver and games themselves may.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    backtrace::Backtrace,
    cell::Cell,
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use fusee::{jobs::lock, prelude::*};

use crate::scenes;

struct TracingAllocator;

#[global_allocator]
static ALLOCATOR: TracingAllocator = TracingAllocator;
static IS_ON: AtomicBool = AtomicBool::new(false);
static TRACES: Mutex<Vec<Backtrace>> = Mutex::new(Vec::new());

thread_local! {
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
}

// SAFETY: the system's allocator does all the work. Growing a block goes through `alloc` too.
unsafe impl GlobalAlloc for TracingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if IS_ON.load(Relaxed) && !IS_TRACING.replace(true) {
            let trace = Backtrace::force_capture();
            lock(&TRACES).push(trace);
            IS_TRACING.set(false);
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Returns the source line of an allocation, if its first caller outside the standard library and serde is the engine.
fn engines_line(trace: &Backtrace) -> Option<String> {
    let text = trace.to_string();
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let symbol = line.split_once(": ").map_or("", |(_, symbol)| symbol.trim_start_matches(['<', '&']));
        let file = lines.next_if(|next| next.starts_with("at "));
        let is_passed = match file {
            Some(file) => ["/library/", "/serde", "allocations.rs"].iter().any(|part| file.contains(part)),
            None => ["alloc", "core", "std", "__rust", "serde", "fusee_bench::allocations"]
                .iter()
                .any(|start| symbol.starts_with(start)),
        };
        // A `fmt` method writes to its caller's buffer, so the allocation is the caller's.
        if !is_passed && !symbol.ends_with("fmt") {
            return file
                .filter(|file| !file.contains("/registry/"))?
                .split_once("crates/")
                .map(|(_, own)| own.into());
        }
    }
    None
}

/// Returns the engine's source lines that allocate while `work` runs, each with a count.
fn allocations(work: impl FnOnce() -> Result) -> Result<BTreeMap<String, usize>> {
    IS_ON.store(true, Relaxed);
    let done = work();
    IS_ON.store(false, Relaxed);
    let mut lines = BTreeMap::new();
    let traces = std::mem::take(&mut *lock(&TRACES));
    traces.iter().filter_map(engines_line).for_each(|line| *lines.entry(line).or_default() += 1);
    done.map(|()| lines)
}

fn steady<G: Application>(config: Config, flags: &[&str], script: &str) -> Result<Vec<String>> {
    let config = config.flag(Flag::value("count", "N", "")).set("render.shadow_size", 256);
    let mut game = Harness::<G>::new(config.arguments([&["--size", "96x54"], flags].concat()))?;
    game.run(script)?;
    always_allocating(&mut game)
}

/// Returns the lines that allocate in each of three frames, which leaves out a list that has just outgrown its
/// capacity.
fn always_allocating<G: Application>(game: &mut Harness<G>) -> Result<Vec<String>> {
    let mut frame = || game.tick().and_then(|()| game.draw());
    (0..8).try_for_each(|_| frame())?;
    let mut always = allocations(&mut frame)?;
    // Backtraces are slow, so the other frames are watched only while a line is under suspicion.
    for _ in 0..2 {
        if !always.is_empty() {
            let again = allocations(&mut frame)?;
            always.retain(|line, _| again.contains_key(line));
        }
    }
    Ok(always
        .into_iter()
        .map(|(line, count)| format!("{}: {line} × {count}", std::any::type_name::<G>()))
        .collect())
}

#[derive(Serialize, Deserialize)]
struct SettingsScreen(Ui);

impl Application for SettingsScreen {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        setup.input.bind("turn_page", [Key::N]);
        Ok(Self(Ui::default().bind("turn_page", fusee::ui::Stroke::NextTab)))
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.0.show(tick, |ui, tick| ui.without(&["render.bloom"]).settings(tick));
    }

    fn draw(&self, frame: &mut Frame) {
        self.0.draw(frame);
    }
}

fn settings_pages() -> Result<Vec<String>> {
    let mut game = Harness::<SettingsScreen>::new(Config::new("Steady").arguments(["--size", "96x54"]))?;
    let mut lines = Vec::new();
    for label in ["Frame limit", "Music", "Move up"] {
        lines.extend(always_allocating(&mut game)?);
        assert!(game.state().0.find(label, game.runner().input().view()).is_some(), "{label} is not shown");
        game.run("press turn_page; wait 1; release turn_page")?;
    }
    Ok(lines)
}

#[test]
fn the_engine_allocates_nothing_in_a_steady_frame() -> Result {
    // A library that took a backtrace would allocate while it holds the lock that the allocator's own needs.
    // SAFETY: this is the program's only test, and it has started no thread yet.
    unsafe { std::env::set_var("RUST_LIB_BACKTRACE", "0") };
    let seen = allocations(|| std::hint::black_box(Tree::of(&"watched")).map(drop))?;
    assert!(seen.keys().any(|line| line.starts_with("base/src/tree")), "allocations go unseen: {seen:?}");
    let (plain, count) = (|| Config::new("Steady"), &["--count", "300"]);
    let fox = std::env::var("FUSEE_TEST_DATA").map(|data| format!("--model={data}/gltf/Fox/glTF/Fox.gltf"));
    let with_model = plain().flag(Flag::value("model", "FILE", ""));
    let foxes = match fox {
        Ok(fox) => steady::<scenes::Foxes>(with_model, &["--count=200", &fox], "")?,
        Err(_) => Vec::new(),
    };
    let starship = |script| steady::<starship::Starship>(starship::config(), &[], script);
    let lines = [
        foxes,
        steady::<scenes::Empty>(plain(), &[], "")?,
        steady::<scenes::Sprites>(plain(), count, "")?,
        steady::<scenes::Map>(plain(), count, "")?,
        steady::<scenes::Cubes>(plain(), count, "")?,
        steady::<scenes::MovingCubes>(plain(), &["--count", "20000"], "")?,
        steady::<scenes::Lights>(plain(), count, "")?,
        starship("press start; wait 1; press fire; press thrust; wait 100")?,
        starship("press start; wait 10; press pause; wait 10")?,
        settings_pages()?,
        steady::<doom::Doom>(doom::config(), &[], "wait 10")?,
        steady::<doom::Doom>(doom::config(), &["--map", "e1m1"], "god; press left; press fire; wait 100")?,
        steady::<vaporum::Vaporum>(vaporum::config(), &[], "ready; wait 100")?,
        steady::<gaia::Gaia>(gaia::config(), &[], "press start; wait 5; press forward; wait 30")?,
    ];
    assert!(lines.concat().is_empty(), "{:#?}", lines.concat());
    Ok(())
}
