use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// `google.protobuf.Duration`. It is prost's own type but for proto JSON, which that one lacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash, prost::Message)]
pub struct Duration {
    #[prost(int64, tag = "1")]
    pub seconds: i64,
    #[prost(int32, tag = "2")]
    pub nanos: i32,
}

impl Duration {
    /// Ten thousand years, the most that the type may hold.
    const MAX_SECONDS: u64 = 315_576_000_000;

    /// `None` if it is negative or malformed.
    pub fn to_std(self) -> Option<std::time::Duration> {
        let nanos = u32::try_from(self.nanos).ok().filter(|&nanos| nanos < 1_000_000_000)?;
        Some(std::time::Duration::new(self.seconds.try_into().ok()?, nanos))
    }
}

impl From<std::time::Duration> for Duration {
    fn from(duration: std::time::Duration) -> Self {
        Self {
            seconds: duration.as_secs().min(Self::MAX_SECONDS) as i64,
            nanos: duration.subsec_nanos() as i32,
        }
    }
}

impl Serialize for Duration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&prost_types::Duration { seconds: self.seconds, nanos: self.nanos })
    }
}

impl<'de> Deserialize<'de> for Duration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let prost_types::Duration { seconds, nanos } = String::deserialize(deserializer)?
            .parse()
            .map_err(|_| de::Error::custom("a duration is written in seconds, such as \"0.25s\""))?;
        Ok(Self { seconds, nanos })
    }
}
