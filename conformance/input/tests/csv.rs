//! Every accepted form of table gives its poses, and every doubtful one its message.

use posewire_input::csv::{self, PlayerRow, TraceRow};

const POSE: PlayerRow =
    PlayerRow { line: 2, uid: u64::MAX, location: [1234.5, -200.0, 0.125], yaw: 90.0 };

#[test]
fn tables_as_people_save_them() {
    for (line, text) in [
        (2, "uid,x,y,z,yaw\nUID,1234.5,-200,0.125,90"),
        (2, "\u{feff}uid,x,y,z,yaw\r\nUID,1234.5,-200,0.125,90\r\n"),
        (2, "uid;x;y;z;yaw\rUID;1.234,5;-200;0,125;90"),
        (3, "sep=:\nuid:x:y:z:yaw\nUID:1234.5:-200:0.125:90"),
        (2, "uid\tx\ty\tz\tyaw\nUID\t1\u{a0}234,5\t−200\t0,125\t90"),
        (2, "\"uid\", \"x\",y,z,yaw\n=\"UID\",\"1,234.5\", \"-200\",1.25E-01,90.0,"),
        (2, "Yaw [deg],note,Z,Y,X (cm) ,UID\n90,\"two\nlines\",0.125,-200,1234.5,'UID"),
        (
            7,
            "Match 4, map x\n\nuid,x,y,z,yaw\n,cm,cm,cm,deg\n\n,,,,\nUID,1234.5,-200,0.125,90\n \n",
        ),
        (4, "```csv\nuid,x,y,z,yaw\n# note\nUID,1234.5,-200,0.125,90\nuid,x,y,z,yaw\n```"),
    ] {
        let (above, below) = text.rsplit_once("UID").unwrap();
        let text = format!("{above}{}{below}", u64::MAX);
        assert_eq!(csv::poses(&text), Ok(vec![PlayerRow { line, ..POSE }]), "{text}");
    }
}

#[test]
fn a_trace_adds_frames() {
    let text = format!("frame,uid,x,y,z,yaw\n12.0,{},1234.5,-200,0.125,90", u64::MAX);
    assert_eq!(csv::trace(&text), Ok(vec![TraceRow { frame: 12, pose: POSE }]));
    assert_eq!(csv::trace("frame,uid,x,y,z,yaw\n"), Ok(vec![]));
}

#[test]
fn neighbours_settle_a_doubtful_mark() {
    let x = |row| csv::poses(&format!("uid;x;y;z;yaw\n{row}")).unwrap()[0].location[0];
    assert_eq!(x("7;1.234;0,5;0;0"), 1234.0);
    assert_eq!(x("7;1.234;0.5;0;0"), 1.234);
    assert_eq!(x("7;1,234;0;0;0"), 1.234);
}

#[test]
fn non_finite_numbers_are_left_to_the_caller() {
    let [x, y, z] = csv::poses("uid,x,y,z,yaw\n7,NaN,inf,-Infinity,0").unwrap()[0].location;
    assert!(x.is_nan());
    assert_eq!([y, z], [f64::INFINITY, f64::NEG_INFINITY]);
}

#[test]
fn refusals() {
    let texts = [
        "",
        "7,1,2,3,90",
        "uid,x,y,z\n7,1,2,3",
        "uid,x,y,z,yaw,X",
        "uid,x,y,z,yaw (rad)",
        "uid,x,y,z,yaw\n,m,m,m,rad",
        "uid,x,y,z,yaw\n\n9.00720E+15,1,2,3,90",
        "uid,x,y,z,yaw\n9007199254740992.0,1,2,3,90",
        "uid,x,y,z,yaw\n18446744073709551616,1,2,3,90",
        "uid,x,y,z,yaw\n7.5,1,2,3,90",
        "uid,x,y,z,yaw\n#N/A,1,2,3,90",
        "uid,x,y,z,yaw\n7,1,2,3",
        "uid,x,y,z,yaw\n7,(1),2,3,90",
        "uid,x,y,z,yaw\n7,1,5,2,3,90",
        "uid,x,y,z,yaw\n7,\"1,234\",2,3,90",
        "uid;x;y;z;yaw\n7;1.234;2;3;90",
        "uid;x;y;z;yaw\n7;1,5;2.5;3;90",
        "uid,x,y,z,yaw,note\n7,1,2,3,90,\"open\n8,1,2,3,90,",
    ];
    let messages = texts.map(|text| format!("{text:?}\n  {}", csv::poses(text).expect_err(text)));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn the_title_limit_is_named() {
    let titled = |lines| csv::poses(&("title\n".repeat(lines) + "uid,x,y,z,yaw\n7,1,2,3,4"));
    assert_eq!(titled(100).unwrap()[0].line, 102);
    assert!(titled(101).unwrap_err().to_string().contains("limit of 100 lines"));
}
