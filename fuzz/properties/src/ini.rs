//! Any text is refused as an ini file in printable words, or gives rates that a scenario takes.

use posewire_input::ini;
use posewire_sim::scenario::{Overrides, Rates, Scenario};

use super::seeds::Seeds;

/// The bytes are a game's `DefaultEngine.ini`.
pub fn ini_files(data: &[u8]) {
    let Ok(text) = posewire_input::text(data) else { return };
    let lines = text.split('\n').count();
    let entries = ini::entries(&text).unwrap_or_default();
    assert!(entries.is_sorted_by(|a, b| a.line < b.line));
    assert!(entries.iter().all(|entry| (1..=lines).contains(&entry.line)));

    let read = |texts: &[&str]| {
        let files: Vec<_> = texts.iter().map(|&text| ("a.ini".into(), text.into())).collect();
        Rates::read(&files)
    };
    let rates = match read(&[&text]) {
        Ok(rates) => rates,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    assert!(!rates.notes.concat().contains(char::is_control));
    assert_eq!(read(&[&text.replace('\n', "\r\n")]).as_ref(), Ok(&rates));
    assert_eq!(read(&[&text, &text]).as_ref(), Ok(&rates));

    let tick_rate = rates.tick_rate.map_or(30, |found| found.number);
    let overrides = Overrides { values: &[], ini_files: &[("a.ini".into(), text.into_owned())] };
    let scenario = Scenario::parse_with("format = 1", &overrides, &mut |_| Err(String::new()));
    assert_eq!(scenario.map(|scenario| scenario.tick_rate()), Ok(tick_rate));
}

pub(super) fn seeds() -> Seeds {
    let stock = "; Rates\n[/Script/OnlineSubsystemUtils.IpNetDriver]\nNetServerMaxTickRate=60\n\
                 MaxClientRate=150000\nMaxInternetClientRate=\"150000\" ; a remark\n\n\
                 [/Script/Engine.Player]\nConfiguredInternetSpeed=120000.000000\n";
    let steam = "[/Script/Engine.GameEngine]\n!NetDriverDefinitions=ClearArray\n\
                 +NetDriverDefinitions=(DefName=\"GameNetDriver\",DriverClassName=\"S.SteamNetDriver\")\n\
                 [/Script/S.SteamNetDriver]\nMaxClientRate=20000\nLong=a\\\\\nb=c\n-MaxClientRate=20000\n";
    vec![stock.into(), steam.into(), [stock, steam].concat().into()]
}
