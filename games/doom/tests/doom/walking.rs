use fusee::{input::InputEvent, prelude::*};

use crate::support::*;

fn two_rooms(second: Room) -> Plan {
    Plan::new([Room::new([0, 0], [256, 256]), second], [[128, 128, 0, 1]])
}

const NEXT: Room = Room::new([256, 0], [512, 256]);

#[test]
fn a_player_gets_through_only_what_is_low_high_and_open_enough() -> Result {
    // Where three seconds of running east end, along x and z.
    let table = [
        (two_rooms(Room { floor: 24, ..NEXT }), (496.0, 24.0)),
        (two_rooms(Room { floor: 25, ..NEXT }), (240.0, 0.0)),
        (two_rooms(Room { floor: -300, ..NEXT }), (496.0, -300.0)),
        (two_rooms(Room { ceiling: 56, ..NEXT }), (496.0, 0.0)),
        (two_rooms(Room { ceiling: 55, ..NEXT }), (240.0, 0.0)),
        (two_rooms(NEXT).with([256, 128], Mark { flags: 1, ..Mark::PLAIN }), (240.0, 0.0)),
        (two_rooms(NEXT).with([256, 128], Mark { flags: 2, ..Mark::PLAIN }), (496.0, 0.0)),
        (Plan { things: vec![[128, 128, 0, 1], [300, 128, 0, 30]], ..two_rooms(NEXT) }, (268.0, 0.0)),
    ];
    let mut game = Game::of(table.iter().map(|row| row.0.clone()), &[])?;
    for (index, (_, (x, z))) in table.iter().enumerate() {
        let end = *game.run(format!("map t{index}; press run; press forward; wait 180"))?.body().position;
        assert!(end.distance(vec3(*x, 128.0, *z)) < 0.1, "row {index} ends at {end}");
    }
    assert!(game.run("noclip; wait 60")?.body().position.x > 512.0);
    Ok(())
}

#[test]
fn a_player_slides_along_a_wall_as_fast_at_any_tick_rate() -> Result {
    for rate in [20, 60, 240] {
        let hall = Plan::new([Room::new([0, 0], [4000, 128])], [[64, 64, 30, 1]]);
        let mut game = Game::of([hall], &["--set", &format!("tick_rate={rate}")])?;
        let start = game.run(format!("press forward; wait {}", 2 * rate))?.body().place();
        let way = game.run(format!("wait {rate}"))?.body().place() - start;
        assert!((start.y - 112.0).abs() < 0.1, "{rate} Hz: {way}");
        assert!(way.distance(vec2(290.0 * cos(PI / 6.0), 0.0)) < 1.5, "{rate} Hz: {way}");
    }
    Ok(())
}

#[test]
fn each_action_moves_its_own_player_its_own_way() -> Result {
    let plan = Plan::new([Room::new([-999, -999], [999, 999])], [[0, 0, 90, 1], [0, 500, 90, 2]]);
    let mut game = Game::of([plan], &["--players", "2"])?;
    for (action, way, turn) in [
        ("forward", Vec2::Y, 0.0),
        ("back", Vec2::NEG_Y, 0.0),
        ("strafe_left", Vec2::NEG_X, 0.0),
        ("strafe_right", Vec2::X, 0.0),
        ("left", Vec2::ZERO, 62.5),
        ("right", Vec2::ZERO, -62.5),
    ] {
        game.run(format!("map t0; press {action} player=2; wait 30; release {action} player=2; wait 1"))?;
        let second = game.world().body(1);
        assert!((second.place() - vec2(0.0, 500.0)).normalize_or_zero().distance(way) < 1e-3, "{action}");
        assert!((second.angle.to_degrees() - 90.0 - turn).abs() < 0.01, "{action}");
        assert_eq!((game.body().place(), game.body().angle), (Vec2::ZERO, PI / 2.0));
    }
    game.harness.send(InputEvent::Motion(vec2(100.0, -50.0)));
    game.run("wait 1")?;
    assert!((game.body().angle - PI / 2.0 + 0.22).abs() < 1e-4 && (game.player().pitch - 0.11).abs() < 1e-4);
    Ok(())
}

#[test]
fn a_run_carries_over_a_narrow_gap_onto_a_full_step() -> Result {
    let rooms = [
        Room::new([0, 0], [512, 128]),
        Room { floor: -200, ..Room::new([512, 0], [560, 128]) },
        Room { floor: 24, ..Room::new([560, 0], [700, 128]) },
    ];
    let mut game = Game::of([Plan::new(rooms, [[64, 64, 0, 1]])], &[])?;
    assert_eq!(game.run("press run; press forward; wait 120")?.body().position.z, 24.0);
    Ok(())
}
