//! The generated module, compiled as a user's would be, for what the public API does not show.

#[rustfmt::skip]
#[path = "../../src/generated.rs"]
mod code;

use code::{Player, Player__v0, Player__v23, Sync, Ue5Vector};
use posewire::runtime::{Pack, Start, Unpack};
use posewire::{NetVersion, Reader, Writer};

/// Players of every width up to the widest of UE4, with every mix of flags.
fn players() -> Vec<Player> {
    let player = |n: usize| Player {
        location: Ue5Vector::Scaled([1, ((1 << (n / 4)) - 1) * [1, -1][n % 2], 0]),
        yaw: [0, 200][n % 2],
        uid: [9, u64::MAX][n / 2 % 2],
    };
    (0..84).map(player).collect()
}

/// Asks a fast path both with and without a watch for non-canonical forms.
struct Twice<F>(F);

impl<F: Unpack<Player, N>, const N: usize> Unpack<Player, N> for Twice<F> {
    fn unpack(window: &[u8; N], start: Start, _: bool) -> Option<(Player, Start)> {
        let (watched, next) = F::unpack(window, start, true)?;
        (F::unpack(window, start, false)?.0 == watched).then_some((watched, next))
    }
}

fn never_declines<F, const READ: usize, const WRITE: usize>(path: fn() -> F, version: NetVersion)
where
    F: Unpack<Player, READ> + Pack<Player, WRITE>,
{
    let players = players();
    let mut buffer = [0; 2_000];
    let mut writer = Writer::new(&mut buffer, version);
    let declined = |_: &mut _, player| panic!("{player:?} was not packed");
    writer.write(|w| w.pack_all(players.iter().copied(), 44, path(), declined)).unwrap();
    let same = |index: usize, player| if player == players[index] { Ok(()) } else { panic!() };
    let declined = |_: &mut _| panic!("a player was not unpacked");
    let mut reader = Reader::new(writer.finish(), version);
    assert_eq!(reader.read(|r| r.unpack_all(None, Twice(path()), declined, same)), Ok(84));
}

/// A fast path that declined would still give the right answer, only slowly.
#[test]
fn ordinary_players_never_leave_the_fast_paths() {
    never_declines(|| Player__v0, NetVersion::UE4_27);
    never_declines(|| Player__v23, NetVersion::UE5_7);
}

#[test]
fn records_read_and_write_themselves() {
    let players = players();
    let version = NetVersion::UE5_7;
    let mut buffer = [0; 4_000];
    let sync = Sync { players: (&players).into() };
    let mut writer = Writer::new(&mut buffer, version);
    players[7].write(&mut writer).and(sync.write(&mut writer)).unwrap();
    writer.write(|w| code::write_players(w, sync.players)).unwrap();
    let mut reader = Reader::new(writer.finish(), version);
    assert_eq!((Player::read(&mut reader), Sync::read(&mut reader)), (Ok(players[7]), Ok(sync)));
    assert_eq!(reader.read(code::read_players), Ok(sync.players));
}

#[test]
fn named_conditions_leave_out_version_26() {
    let holds = |condition: fn(i64) -> bool| (21..28).filter(|&n| condition(n)).collect::<Vec<_>>();
    assert_eq!(holds(code::is_spawns_doubles), [22, 23, 24, 25, 27]);
    assert_eq!(holds(code::is_ue5), [23, 24, 25, 27]);
    assert_eq!(holds(code::is_four_flags), [25, 27]);
}
