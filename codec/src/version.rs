//! The engine's network version, on which several layouts depend.

/// The engine's network version. It is not on the wire: a server logs it after `LogNetVersion:`.
///
/// ```
/// use posewire::{Dialect, NetVersion};
///
/// assert_eq!(NetVersion::of_release("5.4"), Some(NetVersion(34)));
/// assert_eq!(NetVersion(26).dialect(), Dialect::Ue4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct NetVersion(pub u32);

/// The two layouts of a packed vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// A bounded header and biased components. Large values saturate.
    Ue4,
    /// A 7-bit header and signed components. Large values change form.
    Ue5,
}

impl NetVersion {
    /// Unreal Engine 4.27.
    pub const UE4_27: Self = Self(17);
    /// Unreal Engine 5.0.
    pub const UE5_0: Self = Self(23);
    /// Unreal Engine 5.4.
    pub const UE5_4: Self = Self(34);
    /// Unreal Engine 5.7.
    pub const UE5_7: Self = Self(43);

    /// Each known release, oldest first. The specification gives the evidence for each.
    pub const RELEASES: &[(&str, Self)] = &[
        ("4.23", Self(11)),
        ("4.24", Self(13)),
        ("4.25", Self(14)),
        ("4.26", Self(16)),
        ("4.27", Self::UE4_27),
        ("5.0", Self::UE5_0),
        ("5.1", Self(30)),
        ("5.2", Self(32)),
        ("5.3", Self(32)),
        ("5.4", Self::UE5_4),
        ("5.5", Self(36)),
        ("5.6", Self(42)),
        ("5.7", Self::UE5_7),
        ("5.8", Self(44)),
    ];

    /// The version of a release such as `5.4` or `5.4.3`, if it is known.
    ///
    /// UE 4.0 to 4.22 give the version of 4.23, since no layout here changed before that.
    pub fn of_release(release: &str) -> Option<Self> {
        let is_patch = |patch: &str| patch.parse::<u8>().is_ok();
        let matches = |known: &str| match release.strip_prefix(known) {
            Some("") => true,
            rest => rest.and_then(|rest| rest.strip_prefix('.')).is_some_and(is_patch),
        };
        let is_older = release.strip_prefix("4.").is_some_and(|rest| {
            let (minor, patch) = rest.split_once('.').unwrap_or((rest, "0"));
            minor.parse::<u8>().is_ok_and(|minor| minor < 23) && is_patch(patch)
        });
        let found = Self::RELEASES.iter().find(|(known, _)| is_older || matches(known));
        found.map(|&(_, version)| version)
    }

    /// How this version lays out packed vectors (`vector.dialect`).
    #[inline]
    pub const fn dialect(self) -> Dialect {
        if crate::generated::is_ue5(self.0 as i64) { Dialect::Ue5 } else { Dialect::Ue4 }
    }
}

impl Dialect {
    /// `ue4` or `ue5`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ue4 => "ue4",
            Self::Ue5 => "ue5",
        }
    }
}
