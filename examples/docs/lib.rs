//! Lets `cargo test` compile the code in the README and the manual.

macro_rules! pages {
    ($($name:ident = $path:literal),* $(,)?) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme = "README.md",
    tutorial = "docs/tutorial.md",
    cheat_sheet = "docs/cheat_sheet.md",
    games = "docs/games.md",
    assets = "docs/assets.md",
    data_files = "docs/data_files.md",
    textures = "docs/textures.md",
    input = "docs/input.md",
    console = "docs/console.md",
    networking = "docs/networking.md",
    online = "docs/online.md",
    determinism = "docs/determinism.md",
    saves = "docs/saves.md",
    drawing = "docs/drawing.md",
    sprite_sheets = "docs/sprite_sheets.md",
    ui = "docs/ui.md",
    stage = "docs/stage.md",
    light = "docs/light.md",
    look = "docs/look.md",
    sea = "docs/sea.md",
    sky = "docs/sky.md",
    shaders = "docs/shaders.md",
    math = "docs/math.md",
    physics = "docs/physics.md",
    plants = "docs/plants.md",
    scenes = "docs/scenes.md",
    sound = "docs/sound.md",
    tile_maps = "docs/tile_maps.md",
    ldtk = "docs/ldtk.md",
    animation = "docs/animation.md",
    blender = "docs/blender.md",
    terrain = "docs/terrain.md",
    heightmaps = "docs/heightmaps.md",
}
