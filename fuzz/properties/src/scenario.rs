//! Any text is refused as a scenario at one of its lines, or can be played.

use posewire_sim::scenario::{Load, Run, Scenario, Tally, map};

use super::seeds::Seeds;

/// Larger scenarios are only read, since playing them finds nothing more.
const PLAYED_ACTORS: u32 = 300;
const PLAYED_CONNECTIONS: u32 = 10;
const PLAYED_FRAMES: u32 = 15;

/// Reads the bytes as a scenario, and plays, tallies and draws its first frames.
pub fn scenario_text(data: &[u8]) {
    let Ok(text) = posewire_input::text(data) else { return };
    let play = || {
        let scenario = Scenario::parse(&text)?;
        if scenario.actor_count() <= PLAYED_ACTORS
            && scenario.connection_count() <= PLAYED_CONNECTIONS
        {
            let mut run = Run::new(&scenario)?;
            let mut tally = Tally::new(&scenario);
            for _ in 0..PLAYED_FRAMES {
                run.step()?;
                tally.add(run.graph());
            }
            assert_eq!(
                tally.classes.iter().map(|counts| counts.bits).sum::<u64>(),
                tally.total.bits
            );
            let load = Load::new(&tally, &scenario);
            assert!(load.classes.iter().all(|class| class.bytes_per_second.is_finite()));
            assert!(!map(&run, None, None).contains("\"NaN"));
        }
        Ok::<(), posewire_sim::scenario::Error>(())
    };
    if let Some(line) = play().err().and_then(|error| error.line()) {
        assert!((1..=text.split('\n').count()).contains(&line));
    }
}

/// The fuzz target adds the sample scenarios, which belong to another package.
pub(super) fn seeds() -> Seeds {
    let smallest = "format = 1\n[nodes.all]\nkind = 'list'\n[classes.A]\nroute = 'all'\n\
                    [actors.a]\nclass = 'A'\n[connections.c]\nlocation = [0, 0]\n";
    let fuller = "format = 1\nwarm_up = 2\nsync.interval = 3\n[nodes.all]\nkind = 'grid'\nCellSize = 900\n\
                  [classes.A]\nroute = 'all'\nNetCullDistanceSquared = 4e6\nchange_rate = 7\n\
                  [actors.a]\nclass = 'A'\npaths = 'a'\nrecorded_until = 9\nskip_owner = true\n\
                  [actors.b]\nclass = 'A'\nspawn_rate = 9\nlifetime = 0.2\nspawn_at = 'a'\nspeed = 900\n\
                  NetDormancy = 'DORM_DormantAll'\n[connections.c]\npawn = 'a'\n\
                  [paths]\na = '''frame,uid,x,y,z,yaw\n0,1,0,0,0,0\n8,1,900,0,0,90'''\n";
    vec![smallest.into(), fuller.into()]
}
