/// What a call's path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::grpc) enum Rpc {
    /// A method of `SolverService` that takes one request, by name.
    Solver(&'static str),
    SolveBatch,
    Health,
    Reflection,
    Unknown,
}

impl Rpc {
    pub const SOLVE_PATH: Self = Self::Solver("SolvePath");

    const ONE_REQUEST: [&str; 8] = [
        "Solve",
        "SolvePath",
        "SolveProgress",
        "Hint",
        "Verify",
        "ListSolutions",
        "Scramble",
        "GetServerInfo",
    ];

    pub fn of_path(path: &str) -> Self {
        match path.rsplit_once('/') {
            Some(("/tilepath.v1.SolverService", "SolveBatch")) => Self::SolveBatch,
            Some(("/tilepath.v1.SolverService", method)) => {
                Self::ONE_REQUEST.into_iter().find(|&name| name == method).map_or(Self::Unknown, Self::Solver)
            }
            Some(("/grpc.health.v1.Health", _)) => Self::Health,
            Some((
                "/grpc.reflection.v1.ServerReflection" | "/grpc.reflection.v1alpha.ServerReflection",
                _,
            )) => Self::Reflection,
            _ => Self::Unknown,
        }
    }

    /// Its name in metrics and logs. This is never a caller's text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solver(name) => name,
            Self::SolveBatch => "SolveBatch",
            Self::Health => "Health",
            Self::Reflection => "Reflection",
            Self::Unknown => "unknown",
        }
    }

    /// Whether the caller may pause between request messages for as long as it likes.
    pub fn streams_requests(self) -> bool {
        matches!(self, Self::SolveBatch | Self::Reflection)
    }

    /// Whether the reply is a stream of answers, which its caller reads at its own pace.
    pub fn streams_replies(self) -> bool {
        matches!(self, Self::Solver("SolvePath" | "SolveProgress") | Self::SolveBatch)
    }

    /// Whether this is about the server and not a puzzle. Its messages are small, and its streams never end.
    pub fn is_standard(self) -> bool {
        matches!(self, Self::Health | Self::Reflection)
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::grpc::proto::DESCRIPTORS;

    #[test]
    fn every_method_of_the_proto_is_known() {
        let files = prost_types::FileDescriptorSet::decode(DESCRIPTORS).unwrap().file;
        let methods = &files.iter().find_map(|file| file.service.first()).unwrap().method;
        assert_eq!(methods.len(), Rpc::ONE_REQUEST.len() + 1);
        for method in methods {
            let rpc = Rpc::of_path(&format!("/tilepath.v1.SolverService/{}", method.name()));
            assert_eq!((rpc.name(), rpc.streams_requests()), (method.name(), method.client_streaming()));
        }
    }
}
