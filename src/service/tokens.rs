use std::fmt;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use parking_lot::RwLock;
use subtle::{Choice, ConstantTimeEq};

use crate::request::text;

/// The bearer tokens that a server accepts.
pub(crate) struct Tokens(RwLock<Vec<String>>);

impl Tokens {
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        let read = || Self::parse(&text::read_file(file)?);
        read().with_context(|| format!("cannot use --token-file {}", file.display()))
    }

    /// One token a line. An error never quotes the line.
    fn parse(text: &str) -> anyhow::Result<Self> {
        let mut tokens = Vec::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if !line.bytes().all(|byte| byte.is_ascii_graphic()) {
                bail!("line {number} has a space or a character outside ASCII; write one token a line");
            }
            tokens.push(line.to_owned());
        }
        ensure!(!tokens.is_empty(), "it holds no token; write one a line");
        Ok(Self(tokens.into()))
    }

    pub fn replace(&self, new: Self) {
        *self.0.write() = new.0.into_inner();
    }

    /// Whether an `authorization` header holds one of the tokens. The time taken does not depend on which
    /// token matches, or on how much of one does.
    pub fn admit(&self, authorization: &[u8]) -> bool {
        let Some((scheme, offered)) = authorization.split_at_checked("Bearer ".len()) else { return false };
        let matches = |token: &String| token.as_bytes().ct_eq(offered.trim_ascii());
        let any = self.0.read().iter().fold(Choice::from(0), |any, token| any | matches(token));
        scheme.eq_ignore_ascii_case(b"Bearer ") && bool::from(any)
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tokens", self.0.read().len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_token_is_admitted() {
        let tokens = Tokens::parse("first\r\n\r\n#staging\r\n  second  \r\n").unwrap();
        for header in ["Bearer first", "bearer second", "BEARER  first"] {
            assert!(tokens.admit(header.as_bytes()), "{header}");
        }
        for header in
            ["", "first", "Bearer ", "Bearer firs", "Bearer firsts", "Basic  first", "Bearer #staging"]
        {
            assert!(!tokens.admit(header.as_bytes()), "{header}");
        }
    }

    #[test]
    fn a_bad_file_is_refused_without_quoting_it() {
        assert!(Tokens::parse("\n# none yet\n").unwrap_err().to_string().contains("no token"));
        let error = Tokens::parse("good\nsecret words\n").unwrap_err().to_string();
        assert!(error.contains("line 2") && !error.contains("secret"), "{error}");
    }
}
