use bytes::Bytes;

pub(in crate::grpc) const PREFIX_BYTES: usize = 5;

/// What stands before each message of a stream, in gRPC, gRPC-Web and Connect alike.
#[derive(Clone, Copy, Debug)]
pub(in crate::grpc) struct Prefix {
    /// 1 for a packed message.
    pub flags: u8,
    pub length: usize,
}

impl Prefix {
    /// The one that `bytes` start with.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let [flags, length @ ..] = *bytes.first_chunk::<PREFIX_BYTES>()?;
        Some(Self { flags, length: u32::from_be_bytes(length) as usize })
    }

    pub(super) fn to_bytes(self) -> [u8; PREFIX_BYTES] {
        let [a, b, c, d] = (self.length as u32).to_be_bytes();
        [self.flags, a, b, c, d]
    }

    /// `message` behind its prefix.
    pub fn frame(flags: u8, message: &[u8]) -> Bytes {
        [&Self { flags, length: message.len() }.to_bytes(), message].concat().into()
    }
}

/// The whole messages that `frames` start with, without their prefixes.
pub(super) fn messages(mut frames: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = Prefix::of(frames)?.length;
        let (message, rest) = frames[PREFIX_BYTES..].split_at_checked(length)?;
        frames = rest;
        Some(message)
    })
}
